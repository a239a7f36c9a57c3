using System;
using System.Threading;
using System.Threading.Tasks;
using Mediator;
using Wolverine;

public record Twice(int N) : IQuery<int>;
public record Beep : ICommand;
public record Order(int Id);
public record Refund(int Id);

public class Answers : IQueryHandler<Twice, int>, ICommandHandler<Beep>
{
    public async ValueTask<int> Handle(Twice query, CancellationToken token) => query.N * 2;
    public async ValueTask<Unit> Handle(Beep command, CancellationToken token) { Console.Beep(); return Unit.Value; }
}

public static class OrderHandler
{
    static int orders;
    public static void Handle(Order order) => orders++;
    public static void Handle(Refund refund) => Console.Beep();
}

public class Callers(IMediator mediator, IMessageBus bus)
{
    public ValueTask<int> Query() => mediator.Send(new Twice(1)); // expect pure
    public async Task Command() => await mediator.Send(new Beep()); // expect impure io
    public Task ByName() => bus.InvokeAsync(new Order(1)); // expect impure writes-static no-io
}
