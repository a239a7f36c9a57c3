using System.Drawing;
using System.IO;
using System.Windows.Forms;

public class Editor : Form
{
    TextBox name;
    ListBox list;
    NumericUpDown amount;

    public bool Ready() => name.Text != "" && list.Items.Count > 0; // expect pure nondeterministic
    public void Wipe() => name.Clear(); // expect impure io
    public void Add() => list.Items.Add("a"); // expect impure io
    public void Done() => DialogResult = DialogResult.OK; // expect impure io
    public object Window() => Handle; // expect impure io
    public decimal Amount() => amount.Value; // expect impure io
    public static bool Confirms(KeyEventArgs e) => e.KeyCode == Keys.Enter; // expect pure
    public static void Ask() => MessageBox.Show("a"); // expect impure io
    protected override void OnPaint(PaintEventArgs e) => e.Graphics.Clear(Color.Red); // expect impure writes-argument

    public static Bitmap Dot() { var b = new Bitmap(1, 1); b.SetPixel(0, 0, Color.Red); return b; } // expect pure
    public static void Blank(Image i) { var g = Graphics.FromImage(i); g.Clear(Color.Red); } // expect impure writes-argument
    public static void Arc(Image i) { var g = Graphics.FromImage(i); g.DrawArc(Pens.Red, 0, 0, 1, 1, 0, 1); } // expect impure writes-argument
    public static Image Open() => new Bitmap("a.png"); // expect impure io
    public static Image Read(Stream s) => Image.FromStream(s); // expect impure writes-argument
    public static void Keep(Image i) => i.Save("a.png"); // expect impure io
}
