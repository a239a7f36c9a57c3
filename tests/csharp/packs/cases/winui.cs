using Microsoft.UI.Xaml;
using Microsoft.UI.Xaml.Controls;

public class Home : Page
{
    static DependencyProperty SizeProperty;
    TextBlock title;

    public int Size() => (int)GetValue(SizeProperty); // expect not-pure nondeterministic
    public void Resize() => SetValue(SizeProperty, 1); // expect impure io
    public void Rename() => title.Text = "a"; // expect impure io
    public void Conceal() => title.Visibility = Visibility.Collapsed; // expect impure io
}
