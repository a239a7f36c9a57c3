using CommunityToolkit.Mvvm.ComponentModel;
using CommunityToolkit.Mvvm.Input;

[ObservableObject]
public partial class Editor
{
    [ObservableProperty] private string? _title;
    [ObservableProperty] private (int Row, int[] Cells) m_place, other;
    [ObservableProperty] private Func<int> measure = () => 0;
    [ObservableProperty] public partial int Size { get; private set; } = 1;

    partial void OnTitleChanged(string? value) => Console.WriteLine(value);
    partial void OnSizeChanging(int oldValue, int newValue) => File.Delete("size");

    public int Read() => Title.Length + Place.Row + Other.Cells.Length + Size; // expect pure
    public void Hooked() => Title = ""; // expect impure writes-this raises-event io
    public void Plain() => Place = default; // expect impure writes-this raises-event no-io
    public void Partial() => Size = 2; // expect impure writes-this raises-event io
    public int Settable() => measure(); // expect unknown

    bool CanSave => Size > 0;
    [RelayCommand(CanExecute = nameof(CanSave))] Task SaveAsync(int id, CancellationToken token) => Task.CompletedTask;
    [RelayCommand] void OnPrint() => Console.WriteLine();

    public IAsyncRelayCommand<int> Save() => SaveCommand; // expect pure
    public void Print() => PrintCommand.Execute(null); // expect impure io
}
