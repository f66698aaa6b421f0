using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;

namespace valheimCLI
{
    // A thread for each connection, and one queue that the game thread empties in each frame.
    class Server
    {
        class Request
        {
            public int Id, Taken;
            public string Command;
            public volatile List<string> Reply;

            // The game thread and the timeout race for it.
            public bool Take() => Interlocked.Exchange(ref Taken, 1) == 0;
        }

        readonly ConcurrentQueue<Request> queue = new ConcurrentQueue<Request>();
        readonly List<TextWriter> subscribers = new List<TextWriter>();
        volatile string state = "Unknown", status = "phase=unknown";
        volatile int lastFrame, running;
        int requests;

        public Server(int port)
        {
            Spawn(() => Listen(port));
            Plugin.Log.LogInfo($"Command server starting on port {port}");
        }

        static void Spawn(ThreadStart work) => new Thread(work) { IsBackground = true }.Start();

        public void Frame(Func<string, List<string>> execute)
        {
            lastFrame = Environment.TickCount;
            if (ZNet.instance) Sample();
            while (queue.TryDequeue(out var request))
            {
                if (!request.Take()) continue;
                Plugin.Log.LogInfo($"Executing CLI command #{running = request.Id}: {request.Command}");
                request.Reply = execute(request.Command);
                running = 0;
            }
        }

        void Sample()
        {
            bool generated = ZoneSystem.instance.LocationsGenerated, open = ZNet.instance.IsOpen();
            status = $"phase={(open ? "server_ready" : generated ? "opening_server" : "generating_locations")} game=true shuttingDown=false " +
                $"znet=true zoneSystem=true locationsGenerated={Json.Of(generated)} dedicated=true listening={Json.Of(open)}";
            if (state != "Unknown") return;
            state = "InWorldNoPlayer";
            lock (subscribers)
                foreach (var subscriber in subscribers) subscriber.WriteLine("STATE_CHANGED:" + state);
        }

        void Listen(int port)
        {
            try
            {
                var listener = new TcpListener(IPAddress.Loopback, port);
                listener.Start();
                Plugin.Log.LogInfo($"Command server listening on 127.0.0.1:{port}");
                while (true)
                {
                    var client = listener.AcceptTcpClient();
                    Spawn(() => Serve(client));
                }
            }
            catch (SocketException e) { Plugin.Log.LogError("Server error: " + e.Message); }
        }

        void Serve(TcpClient client)
        {
            Plugin.Log.LogInfo("CLI client connected");
            var reader = new StreamReader(client.GetStream());
            var writer = TextWriter.Synchronized(new StreamWriter(client.GetStream()) { AutoFlush = true });
            try
            {
                writer.WriteLine("VALHEIM_CLI_READY\nVALHEIM_CLI_CAPS completion");
                for (string line; (line = reader.ReadLine()) != null;)
                    if (Answer(line.Trim(), writer) is string answer) writer.WriteLine(answer);
            }
            catch (IOException) { }
            lock (subscribers) subscribers.Remove(writer);
            client.Close();
            Plugin.Log.LogInfo("CLI client disconnected");
        }

        string Answer(string line, TextWriter writer)
        {
            switch (line)
            {
                case "PING": return "PONG";
                case "STATE": return "STATE:" + state;
                case "STATUS":
                    return $"STATUS:state={state} {status} mainThreadIdleMs={(lastFrame == 0 ? -1 : Environment.TickCount - lastFrame)} " +
                        $"queued={queue.Count} running={(running == 0 ? "none" : running.ToString())} busy=none";
                case "SUBSCRIBE_STATE":
                    lock (subscribers) subscribers.Add(writer);
                    return "SUBSCRIBED";
                case "LIST_COMMANDS":
                    return Block("COMMANDS", Terminal.commands.Values.Select(c => $"{c.Command}|{c.Description}|{(c.IsCheat ? "cheat" : "")}").ToArray());
            }
            if (!line.StartsWith("CMDT:")) return null;
            var parts = line.Split(new[] { ':' }, 3);
            if (parts.Length < 3 || !double.TryParse(parts[1], NumberStyles.Float, CultureInfo.InvariantCulture, out double seconds))
                return Block("OUTPUT", "ERROR: code=bad_request message=expected CMDT:<seconds>:<command>");
            return Block("OUTPUT", Run(parts[2].Trim(), seconds));
        }

        static string Block(string name, params string[] lines) => $"{name}:{lines.Length}\n{string.Concat(lines.Select(line => line + "\n"))}END_{name}";

        string[] Run(string command, double seconds)
        {
            var deadline = DateTime.UtcNow.AddSeconds(seconds);
            var request = new Request { Id = Interlocked.Increment(ref requests), Command = command };
            Plugin.Log.LogInfo(FormattableString.Invariant($"Queued CLI command #{request.Id} (timeout {seconds}s): {command}"));
            queue.Enqueue(request);
            while (request.Reply == null && DateTime.UtcNow < deadline) Thread.Sleep(20); // the real one's interval
            if (request.Reply != null) return request.Reply.ToArray();
            string fate = request.Take() ? "it had not started and will not run."
                : "it still runs on the game thread (later requests queue behind it) and its output is dropped.";
            return new[] { $"ERROR: code=command_timeout message=Command #{request.Id} did not complete in time; {fate}" };
        }
    }
}
