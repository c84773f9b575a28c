using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Marquetry
{
    /// <summary>A JSON value that knows where it is, so that a complaint about it names the field.</summary>
    sealed class Json
    {
        // A stack overflow cannot be caught, and would take the editor with it.
        const int MaxDepth = 128;

        readonly JToken value;
        readonly Json parent;
        readonly object key;

        Json(JToken value, Json parent, object key)
        {
            this.value = value;
            this.parent = parent;
            this.key = key;
        }

        public static Json Parse(string text)
        {
            // A name that looks like a date must stay as it is.
            var reader = new JsonTextReader(new StringReader(text.TrimStart('\uFEFF')))
            {
                DateParseHandling = DateParseHandling.None,
                MaxDepth = MaxDepth,
            };
            try
            {
                JToken value = JToken.ReadFrom(reader);
                return reader.Read() ? throw new JsonReaderException("text follows its end") : new Json(value, null, null);
            }
            catch (Exception error) when (error is JsonException || error is FormatException || error is OverflowException)
            {
                throw new InvalidDataException($"the manifest is not JSON: {error.Message}");
            }
        }

        /// <summary>A field. One that is absent or null does not <see cref="Exists"/>.</summary>
        public Json this[string name] => new Json(Fields[name], this, name);

        public bool Exists => value != null && value.Type != JTokenType.Null;
        public IEnumerable<string> Names => Fields.Properties().Select(field => field.Name);
        public string Text => (string)Of("a string", JTokenType.String);
        public bool Flag => Exists && (bool)Of("true or false", JTokenType.Boolean);
        public double Number => (double)Of("a number", JTokenType.Integer, JTokenType.Float);
        public float Float => Math.Abs(Number) <= float.MaxValue ? (float)Number : throw Fault("is too large");

        JObject Fields => (JObject)Of("an object", JTokenType.Object);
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
            return Of("a list", JTokenType.Array).Select((item, index) => read(new Json(item, this, index))).ToArray();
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

        JToken Of(string kind, params JTokenType[] types) =>
            Exists && types.Contains(value.Type) ? value : throw Fault($"is not {kind}");
    }
}
