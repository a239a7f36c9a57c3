"""Works out what each procedure does. It reads only the IR, and knows nothing of C# syntax."""
