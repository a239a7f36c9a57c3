namespace CommunityToolkit.Mvvm.Input;

public interface IRelayCommand { void Execute(object parameter); }
public interface IAsyncRelayCommand<T>;
public sealed class AsyncRelayCommand<T>(Func<T, CancellationToken, Task> run, Predicate<T> can) : IAsyncRelayCommand<T>;

public sealed class RelayCommand : IRelayCommand
{
    readonly Action run;
    internal RelayCommand(Action run) => this.run = run;
    public void Execute(object parameter) => run();
}
