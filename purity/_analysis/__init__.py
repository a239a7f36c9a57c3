"""From the IR to verdicts. It knows nothing of C#'s syntax, of symbols or of files."""
