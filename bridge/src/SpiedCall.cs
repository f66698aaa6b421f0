using System;
using System.Linq;
using System.Reflection;

namespace VtluaBridge
{
    // One call of a spied method. Nothing that goes wrong here may reach the game.
    sealed class SpiedCall
    {
        const int MaxValues = 5000;

        public readonly MethodBase Method;
        public readonly object Instance;
        public readonly Spy[] Spies;
        public SpiedCall Outer; // the spied call that this thread was in
        public string Problem;

        readonly object[] arguments;
        readonly object instance;
        object result;
        Map exception;
        int budget = MaxValues;

        public int Size => MaxValues - budget;

        public SpiedCall(MethodBase method, object instance, object[] arguments, Spy[] spies)
        {
            Method = method;
            Instance = instance;
            Spies = spies;
            this.arguments = arguments.Select(Copy).ToArray();
            this.instance = Copy(instance);
        }

        object Copy(object value)
        {
            try
            {
                return Recorded.Of(value, ref budget);
            }
            catch (Exception e)
            {
                Problem = e.Message;
                return null;
            }
        }

        public void End(object returned, Exception thrown)
        {
            if (thrown != null)
                exception = Failure.Thrown(thrown);
            else
                result = Copy(returned);
            foreach (Spy spy in Spies)
                spy.Record(this);
        }

        public Map Describe(Func<object, object> encode)
        {
            ParameterInfo[] inputs = Method.GetParameters().Where(p => !Overload.IsOut(p)).ToArray();
            return new Map
            {
                ["method"] = TypeNames.Of(Method),
                ["instance"] = encode(instance),
                ["names"] = inputs.Select(p => p.Name).ToList(),
                ["args"] = inputs.Select(p => encode(arguments[p.Position])).ToList(),
                ["result"] = encode(result),
                ["error"] = exception,
            };
        }
    }
}
