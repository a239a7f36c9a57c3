/*
preset = "workflow"
members = ["Flow.*"]
*/
using System.Threading.Tasks;

public static class Flow
{
    public static Task<int> Pool() => Task.Run(() => 1); // expect calls Task.Run
    public static async Task<int> Leave(Task<int> step) => await step.ConfigureAwait(false); // expect ConfigureAwait
    public static async Task<int> Stay(Task<int> step) => await step;
}
