using Avalonia;
using Avalonia.Controls;
using Avalonia.Markup.Xaml;

public class Home : UserControl
{
    static StyledProperty<int> SizeProperty;
    TextBlock title;

    public int Size() => GetValue(SizeProperty); // expect pure nondeterministic
    public void Resize() => SetValue(SizeProperty, 1); // expect impure io
    public void Rename() => title.Text = "a"; // expect impure io
    public void Load() => AvaloniaXamlLoader.Load(this); // expect impure io
    public static Point Middle(Point a, Point b) => (a + b) / 2; // expect pure strict=pure
}
