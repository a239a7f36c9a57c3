using System;
using System.Globalization;
using System.Windows;
using System.Windows.Controls;
using System.Windows.Data;
using System.Windows.Input;
using System.Windows.Media;

public class Model { public int Count; }

public class Gauge : Control
{
    static int changes;
    public static readonly DependencyProperty LevelProperty = DependencyProperty.Register(
        "Level", typeof(double), typeof(Gauge), new PropertyMetadata(0d, (d, e) => changes++));
    TextBox box;
    Rect area;

    public double Level
    {
        get => (double)GetValue(LevelProperty); // expect pure deterministic=impure
        set => SetValue(LevelProperty, value); // expect impure io writes-this
    }

    public static Gauge Full() => new Gauge { Level = 1 }; // expect impure
    public static Point Middle(Point a, Point b) => a + (b - a) / 2; // expect pure strict=pure
    public static Rect Grown(Rect r) { r.Inflate(1, 1); return r; } // expect pure strict=pure
    public void Grow() => area.Inflate(1, 1); // expect impure writes-this no-io
    public static Brush Tint() { var b = new SolidColorBrush(Colors.Red) { Opacity = 0.5 }; b.Freeze(); return b; } // expect pure
    public static void Fade(Brush b) => b.Opacity = 0; // expect impure writes-argument
    public bool Blank() => box.Text.Length == 0 && ActualWidth > 0; // expect pure nondeterministic
    public void Wipe() => box.Text = ""; // expect impure io
    public void Wrap() => box.AcceptsReturn = true; // expect impure io
    public void Count() => ((Model)DataContext).Count++; // expect impure writes-this
    public void CountStored() => ((Model)GetValue(LevelProperty)).Count++; // expect impure
    public static void CountShared() => ((Model)Application.Current.FindResource("a")).Count++; // expect impure writes-static
    public static void Ask() => MessageBox.Show("a"); // expect impure io
    public static void Swallow(KeyEventArgs e) => e.Handled = e.Key == Key.Tab; // expect impure writes-argument no-io
    public void Later() => Dispatcher.Invoke(() => changes++); // expect impure writes-static
    public static void Paint(DrawingContext dc) => dc.DrawRectangle(Brushes.Red, null, new Rect()); // expect impure writes-argument
}

public class Hider : IValueConverter
{
    public object Convert(object value, Type type, object parameter, CultureInfo culture) => value is true ? Visibility.Visible : DependencyProperty.UnsetValue; // expect pure
    public object ConvertBack(object value, Type type, object parameter, CultureInfo culture) => Binding.DoNothing; // expect pure
}
