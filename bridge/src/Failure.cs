using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace VtluaBridge
{
    // A request that the bridge refuses. vtlua goes by the code, and adds the fix.
    sealed class Failure : Exception
    {
        readonly string code, sought;
        readonly IEnumerable<string> names;

        // names are what there is instead; with sought, vtlua suggests the nearest of them.
        public Failure(string code, string message, IEnumerable<string> names = null, string sought = null) : base(message)
        {
            this.code = code;
            this.sought = sought;
            this.names = names ?? new string[0];
        }

        public static Map Describe(Exception e)
        {
            if (e is Failure failure)
                return new Map { ["code"] = failure.code, ["message"] = e.Message, ["names"] = failure.names.Distinct().ToList(), ["sought"] = failure.sought };
            while (e is TargetInvocationException && e.InnerException != null)
                e = e.InnerException;
            return Thrown(e);
        }

        public static Map Thrown(Exception e)
        {
            string message = e.GetType().Name + ": " + e.Message;
            for (Exception inner = e.InnerException; inner != null; inner = inner.InnerException)
                message += " (" + inner.GetType().Name + ": " + inner.Message + ")";
            return new Map { ["code"] = "threw", ["message"] = message, ["exception"] = e.GetType().FullName, ["stack"] = e.StackTrace ?? "" };
        }
    }
}
