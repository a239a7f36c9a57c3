using System.Threading.Tasks;
using CommunityToolkit.Mvvm.ComponentModel;
using CommunityToolkit.Mvvm.Input;
using CommunityToolkit.Mvvm.Messaging;
using ReactiveUI;

public partial class Basket : ObservableObject
{
    static int saves;
    string name;
    [ObservableProperty] int count;

    [RelayCommand] void Save() => saves++;
    [RelayCommand] Task Load() => Task.CompletedTask;

    public void Rename(string n) => SetProperty(ref name, n); // expect impure writes-this raises-event
    public void Touch() => OnPropertyChanged("Name"); // expect impure raises-event
    public int Twice() => Count * 2; // expect pure
    public void Bump() => Count++; // expect impure writes-this raises-event
    public static object Command() => new RelayCommand(() => saves++); // expect pure
    public static object Waiting() => new AsyncRelayCommand(async () => saves++); // expect pure
    public static void Run() => new RelayCommand(() => saves++).Execute(null); // expect not-pure
    public void RunGenerated() => SaveCommand.Execute(null); // expect not-pure
    public Task RunLater() => LoadCommand.ExecuteAsync(null); // expect impure
    public static void Tell() => WeakReferenceMessenger.Default.Send("a"); // expect impure raises-event
}

public class Order : Prism.Mvvm.BindableBase
{
    int size;
    public void Resize(int n) => SetProperty(ref size, n); // expect impure writes-this raises-event
    public object Command() => new Prism.Commands.DelegateCommand(() => size++); // expect pure
}

public class Search : ReactiveObject
{
    string term;
    public void Type(string t) => this.RaiseAndSetIfChanged(ref term, t); // expect impure writes-this raises-event
}
