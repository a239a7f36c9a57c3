using System.Threading.Tasks;
using Microsoft.Maui;
using Microsoft.Maui.Controls;
using Microsoft.Maui.Devices;
using Microsoft.Maui.Graphics;
using Microsoft.Maui.Storage;

public class Home : ContentPage
{
    static readonly BindableProperty SizeProperty = BindableProperty.Create("Size", typeof(int), typeof(Home), defaultValueCreator: _ => made++);
    static int made;
    Label title;

    public int Size() => (int)GetValue(SizeProperty); // expect not-pure nondeterministic
    public void Resize() => SetValue(SizeProperty, 1); // expect impure io
    public static Color Faint() => Colors.Red.WithAlpha(0.5f); // expect pure strict=pure
    public static double Across(Thickness t) => t.Left + t.Right; // expect pure strict=pure
    public bool Blank() => title.Text == ""; // expect pure nondeterministic
    public void Rename() => title.Text = "a"; // expect impure io
    public Task Fade() => title.FadeTo(0); // expect impure io
    public Task Warn() => DisplayAlert("a", "b", "c"); // expect impure io
    public static Task Leave() => Shell.Current.GoToAsync(".."); // expect impure io
    public static int Saved() => Preferences.Default.Get("a", 0); // expect impure io
    public static bool IsPhone() => DeviceInfo.Idiom == DeviceIdiom.Phone; // expect pure nondeterministic
}

public abstract class Hooked : ContentPage
{
    protected override void OnAppearing() { base.OnAppearing(); } // expect pure
}

public class QuietPage : Hooked
{
    protected override void OnDisappearing() { base.OnDisappearing(); } // expect pure
}

public class LoudPage : Hooked
{
    protected override void OnAppearing() { base.OnAppearing(); System.Console.Beep(); } // expect impure io:console
}
