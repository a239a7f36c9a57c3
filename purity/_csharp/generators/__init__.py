"""The C# that a build would generate: from Razor, XAML and `.proto` files, and from attributes."""
