using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Marquetry
{
    /// <summary>A JSON value that knows where it is, so that a complaint about it names the field.</summary>
    sealed class Json
    {
        readonly object value;
        readonly Json parent;
        readonly object key;

        Json(object value, Json parent, object key)
        {
            this.value = value;
            this.parent = parent;
            this.key = key;
        }

        public static Json Parse(string text) => new Json(JsonParser.Parse(text), null, null);

        /// <summary>A field. One that is absent or null does not <see cref="Exists"/>.</summary>
        public Json this[string name] =>
            new Json(Fields.TryGetValue(name, out object field) ? field : null, this, name);

        public bool Exists => value != null;
        public IEnumerable<string> Names => Fields.Keys;
        public string Text => value as string ?? throw Fault("is not a string");
        public bool Flag => Exists && As<bool>("true or false");
        public double Number => As<double>("a number");
        public float Float => Math.Abs(Number) <= float.MaxValue ? (float)Number : throw Fault("is too large");

        Dictionary<string, object> Fields => As<Dictionary<string, object>>("an object");
        string Path => parent == null ? "atlas" : parent.Path + (key is string ? $".{key}" : $"[{key}]");

        public long Whole(long least, long most)
        {
            Require(Number == Math.Floor(Number) && Number >= least && Number <= most, "is out of range");
            return (long)Number;
        }

        /// <summary>Reads each item of a list. An absent list is empty.</summary>
        public T[] Each<T>(Func<Json, T> read)
        {
            if (!Exists) return Array.Empty<T>();
            return As<List<object>>("a list").Select((item, index) => read(new Json(item, this, index))).ToArray();
        }

        public T[] Exactly<T>(int count, Func<Json, T> read)
        {
            T[] items = Each(read);
            return items.Length == count ? items : throw Fault($"does not have {count} items");
        }

        public void Require(bool condition, string fault)
        {
            if (!condition) throw Fault(fault);
        }

        public InvalidDataException Fault(string fault) => new InvalidDataException($"{Path} {fault}");

        T As<T>(string kind) => value is T ? (T)value : throw Fault($"is not {kind}");
    }
}
