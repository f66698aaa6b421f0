using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace VtluaBridge
{
    // A copy of a collection's items, with their keys if it is a dictionary.
    sealed class Contents
    {
        List<object> items = new List<object>(), keys;

        // Null if there are more than the limit. A sequence may be endless, so it is never counted first.
        public static Contents Of(IEnumerable collection, int limit)
        {
            var contents = new Contents();
            if (collection is IDictionary dictionary)
            {
                contents.keys = dictionary.Keys.Cast<object>().Take(limit + 1).ToList();
                collection = dictionary.Values;
            }
            contents.items = collection.Cast<object>().Take(limit + 1).ToList();
            return contents.items.Count > limit ? null : contents;
        }

        public Contents Select(Func<object, object> convert) =>
            new Contents { items = items.Select(convert).ToList(), keys = keys?.Select(convert).ToList() };

        public Map Describe(Map into, Func<object, object> encode)
        {
            into["items"] = items.Select(encode).ToList();
            // A destroyed key stays a reference: as null it would lose its entry.
            into["keys"] = keys?.Select(key => encode(References.IsDestroyed(key) ? Recorded.Live(key) : key)).ToList();
            return into;
        }
    }
}
