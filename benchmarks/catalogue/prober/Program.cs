// Calls framework members, and prints a line of JSON before and after each.
//
// prober PERMISSIONS SUBJECTS SEED

global using System;
global using System.Collections.Generic;
global using System.IO;
global using System.Linq;
global using System.Reflection;
global using Probes;
using System.Text.Json;
using Prober;
using Purity.Runner;

const double SecondsForAMember = 5;

var output = new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true };
Console.SetOut(TextWriter.Null);
var framework = new Framework(JsonSerializer.Deserialize<Dictionary<string, Permission>>(File.ReadAllText(args[0]))!);
var explorer = new Explorer(framework, int.Parse(args[2]));
var watchdog = Watchdog.Start();
Invoker.InterruptWaits();
foreach (var id in File.ReadLines(args[1]))
{
    Print(new { Started = id });
    using (watchdog.Watch(SecondsForAMember))
    {
        Print(new { Finished = explorer.Examine(id) });
    }
}
// A member may have left a thread running.
Environment.Exit(0);

void Print(object message) => output.WriteLine(JsonSerializer.Serialize(message, JsonSerializerOptions.Web));
