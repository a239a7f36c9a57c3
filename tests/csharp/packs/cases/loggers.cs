using System;
using Serilog;

public class Logged(ILogger serilog, NLog.Logger nlog, log4net.ILog log4)
{
    public void Static(int n) => Log.Information("{N}", n); // expect impure logs
    public void Context(Exception e) => serilog.ForContext<Logged>().Error(e, "failed"); // expect impure logs
    public ILogger Child() => serilog.ForContext("a", 1); // expect pure
    public void Setup() => Log.Logger = new LoggerConfiguration().WriteTo.File("a").CreateLogger(); // expect impure writes-static io
    public void Second() => nlog.Warn("a"); // expect impure logs
    public object Named() => NLog.LogManager.GetCurrentClassLogger(); // expect pure
    public void Third() => log4.InfoFormat("{0}", 1); // expect impure logs
    public bool Asks() => log4.IsDebugEnabled; // expect pure
}
