using System;
using System.Diagnostics;
using System.Linq;

namespace VtluaBridge
{
    // One connection of vtlua's: its greeting, and when its requests run.
    sealed class Session
    {
        const int Protocol = 1;
        const int MaxGreeting = 1024, MaxRequest = 16 << 20;

        // After a reply the game thread waits a moment for the request that depends on it,
        // so that a chain of reads fits into one frame. No request starts after the budget.
        const int LingerMicroseconds = 2000;
        const double BudgetMilliseconds = 6;

        readonly Connection connection;
        readonly string token;
        readonly Requests requests = new Requests();
        Stamp stamp;
        Wait waiting;
        object waitingId;

        public Session(Connection connection, string token)
        {
            this.connection = connection;
            this.token = token;
        }

        public bool Greeted => stamp != null;

        // Returns false when the connection is over.
        public bool RunFrame(double lastFrameSeconds, Stopwatch frame)
        {
            try
            {
                if (connection.Flush())
                    Serve(lastFrameSeconds, frame);
                return true;
            }
            catch (Exception)
            {
                return false; // it has closed, or is not vtlua; neither is for the game's log
            }
        }

        void Serve(double lastFrameSeconds, Stopwatch frame)
        {
            bool answered = waiting != null && Answer(waitingId, () => waiting(lastFrameSeconds));
            for (bool first = true; connection.Flush() && (first || frame.Elapsed.TotalMilliseconds < BudgetMilliseconds); first = false)
            {
                string line = connection.ReadLine(Greeted ? MaxRequest : MaxGreeting, answered ? LingerMicroseconds : 0);
                // What vtlua gave up on while the game was frozen must not run late.
                if (line == null || !answered && connection.Abandoned)
                    return;
                var request = (Map)Json.Read(line);
                waiting = null;
                answered = Greeted ? Answer(request["id"], () => Run(request, first)) : Greet(request);
            }
        }

        bool Greet(Map request)
        {
            if (!SameText((string)request["token"], token))
                throw new UnauthorizedAccessException();
            stamp = new Stamp(request.List("watch").Cast<string>());
            return Answer(request["id"], () => new Map { ["protocol"] = Protocol, ["stamp"] = stamp.Read(true), ["watching"] = stamp.Watching });
        }

        // In constant time, so that the token cannot be found a letter at a time.
        static bool SameText(string a, string b) =>
            a.Length == b.Length && a.Zip(b, (x, y) => x ^ y).Aggregate(0, (all, bits) => all | bits) == 0;

        Map Run(Map request, bool firstOfFrame)
        {
            int now = stamp.Read(firstOfFrame);
            if ((string)request["op"] != "release" && request.Number("stamp") != now)
                return new Map { ["moved"] = now };
            waiting = requests.Begin(request);
            waitingId = request["id"];
            return waiting(null);
        }

        // Sends the reply, unless it is null: then the request waits for a later frame.
        bool Answer(object id, Func<Map> produce)
        {
            string line;
            try
            {
                Map reply = produce();
                if (reply == null)
                    return false;
                reply["id"] = id;
                line = Json.Write(reply);
            }
            catch (Exception e)
            {
                line = Json.Write(new Map { ["id"] = id, ["error"] = Failure.Describe(e) });
            }
            waiting = null;
            connection.WriteLine(line);
            return true;
        }

        public void Close()
        {
            connection.Close();
            try
            {
                requests.Release();
            }
            catch (Exception)
            {
                // A patch that cannot be removed records nothing, and nobody is left to tell.
            }
        }
    }
}
