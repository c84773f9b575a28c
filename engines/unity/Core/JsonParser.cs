using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;

namespace Marquetry
{
    /// <summary>Turns JSON into dictionaries, lists, strings, doubles, bools and nulls.</summary>
    /// <remarks>
    /// Unity has no System.Text.Json. The readers in System.Runtime.Serialization would link System.Xml into every
    /// game, and its serializer needs the reflection that stripping breaks.
    /// </remarks>
    sealed class JsonParser
    {
        // A stack overflow cannot be caught, and would take the editor with it.
        const int MaxDepth = 128;
        const NumberStyles Decimal =
            NumberStyles.AllowLeadingSign | NumberStyles.AllowDecimalPoint | NumberStyles.AllowExponent;

        readonly string text;
        int at;

        JsonParser(string text) => this.text = text;

        public static object Parse(string text)
        {
            var parser = new JsonParser(text);
            parser.Take("\uFEFF");
            object value = parser.ReadValue(0);
            parser.SkipAny(" \t\r\n");
            return parser.at == text.Length ? value : throw parser.Expected("the end");
        }

        object ReadValue(int depth)
        {
            if (depth > MaxDepth) throw Expected("less nesting");
            if (Take("[")) return ReadList(depth + 1);
            if (Take("{")) return ReadObject(depth + 1);
            if (Take("\"")) return ReadString();
            if (Take("true")) return true;
            if (Take("false")) return false;
            if (Take("null")) return null;

            int start = at;
            SkipAny("0123456789+-.eE");
            string digits = text.Substring(start, at - start);
            if (double.TryParse(digits, Decimal, CultureInfo.InvariantCulture, out double number)) return number;
            throw Expected("a value");
        }

        List<object> ReadList(int depth)
        {
            var items = new List<object>();
            while (!Take("]"))
            {
                if (items.Count > 0) Expect(",");
                items.Add(ReadValue(depth));
            }
            return items;
        }

        Dictionary<string, object> ReadObject(int depth)
        {
            var fields = new Dictionary<string, object>();
            while (!Take("}"))
            {
                if (fields.Count > 0) Expect(",");
                Expect("\"");
                string name = ReadString();
                Expect(":");
                fields[name] = ReadValue(depth);
            }
            return fields;
        }

        string ReadString()
        {
            var result = new StringBuilder();
            for (char next = Next(); next != '"'; next = Next()) result.Append(next == '\\' ? ReadEscape() : next);
            return result.ToString();
        }

        char ReadEscape()
        {
            char letter = Next();
            int known = "\"\\/bfnrt".IndexOf(letter);
            if (known >= 0) return "\"\\/\b\f\n\r\t"[known];

            string hex = letter == 'u' ? new string(new[] { Next(), Next(), Next(), Next() }) : "";
            bool valid = int.TryParse(hex, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out int code);
            return valid ? (char)code : throw Expected("an escape");
        }

        char Next() => at < text.Length ? text[at++] : throw Expected("a closing quote");

        bool Take(string token)
        {
            SkipAny(" \t\r\n");
            bool found = string.CompareOrdinal(text, at, token, 0, token.Length) == 0;
            if (found) at += token.Length;
            return found;
        }

        void Expect(string token)
        {
            if (!Take(token)) throw Expected($"'{token}'");
        }

        void SkipAny(string characters)
        {
            while (at < text.Length && characters.IndexOf(text[at]) >= 0) at++;
        }

        InvalidDataException Expected(string what) =>
            new InvalidDataException($"the manifest is not JSON: expected {what} at character {at}");
    }
}
