using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;

namespace Marquetry
{
    /// <summary>Plays clips on the MarquetryRenderer or MarquetryGraphic beside it.</summary>
    [DisallowMultipleComponent, AddComponentMenu("Marquetry/Marquetry Player")]
    public sealed class MarquetryPlayer : MonoBehaviour
    {
        [SerializeField] MarquetryClip clip;
        [SerializeField, Min(0)] float speed = 1;
        [SerializeField] UnityEvent<string, string> onEvent = new UnityEvent<string, string>();

        [NonSerialized] Player player;
        [NonSerialized] MarquetryClip requested;
        [NonSerialized] Frame frame;
        [NonSerialized] MarquetrySprite sprite;
        [NonSerialized] ISpriteView view;

        /// <summary>Gets each event's name and argument, which may be null, when its frame begins.</summary>
        public UnityEvent<string, string> OnEvent => onEvent;

        /// <summary>The clip that is playing, or null.</summary>
        public MarquetryClip Clip => clip;

        /// <summary>From 0 to 1000, where 1 is as drawn.</summary>
        public float Speed
        {
            get => speed;
            set => speed = value;
        }

        /// <summary>While it is paused, no time passes and no events fire.</summary>
        public bool Paused { get; set; }

        /// <summary>Seconds into the clip. Setting it skips the events between.</summary>
        public double Time
        {
            get => Ready() ? player.Time / 1e9 : 0;
            set
            {
                if (!Ready()) return;
                player.Seek(Player.Nanoseconds(value));
                Show();
            }
        }

        /// <summary>Whether the clip has played its last pass. Its last frame goes on showing.</summary>
        public bool IsFinished => !Ready() || player.IsFinished;

        /// <summary>Changes clip. A loop that is playing plays on, so a game may ask for it on every update.</summary>
        /// <param name="next">A clip of any atlas.</param>
        /// <param name="when">When to change.</param>
        /// <param name="inPhase">Enter as far through as the old clip is, to keep the same foot.</param>
        public void Play(MarquetryClip next, ClipSwitch when = ClipSwitch.NextFrame, bool inPhase = false)
        {
            if (next == null) throw new ArgumentNullException(nameof(next));
            if (Ready()) player.Play(next.Data, when, inPhase);
            else player = new Player(next.Data);
            requested = next;
            Show();
        }

        /// <summary>Changes to the clip of this name in the current clip's atlas.</summary>
        public void Play(string clipName, ClipSwitch when = ClipSwitch.NextFrame, bool inPhase = false)
        {
            MarquetryClip next = clip != null ? clip.atlas.FindClip(clipName) : null;
            if (next == null)
                throw new ArgumentException($"The current atlas has no clip \"{clipName}\".", nameof(clipName));
            Play(next, when, inPhase);
        }

        /// <summary>Takes a step. To use a clock of your own, disable the component and call this.</summary>
        public void Advance(double seconds)
        {
            if (!Ready()) return;
            player.SetSpeed(speed);
            player.Paused = Paused;
            FiredEvents events = player.Advance(Player.Nanoseconds(seconds));
            Show();
            foreach (Named<string> fired in events) onEvent.Invoke(fired.Name, fired.Value);
        }

        /// <summary>Fills the list with the current frame's boxes of this name, in local space.</summary>
        public void GetBoxes(string boxName, List<Rect> results)
        {
            results.Clear();
            if (!TryPlace(out Placement placement)) return;
            foreach (Named<Area> box in frame.Boxes)
            {
                if (box.Name != boxName) continue;
                Area local = placement.ToLocal(box.Value);
                results.Add(new Rect(local.X, local.Y, local.Width, local.Height));
            }
        }

        /// <summary>Fills the list with the current frame's points of this name, in local space.</summary>
        public void GetPoints(string pointName, List<Vector2> results)
        {
            results.Clear();
            if (!TryPlace(out Placement placement)) return;
            foreach (Named<Point> point in frame.Points)
            {
                if (point.Name != pointName) continue;
                Point local = placement.ToLocal(point.Value);
                results.Add(new Vector2(local.X, local.Y));
            }
        }

        void Start() => Ready();

        void Update() => Advance(UnityEngine.Time.deltaTime);

        // The Inspector may have chosen another clip.
        void OnValidate()
        {
            if (player != null && (clip == null || clip.Data != player.Clip)) player = null;
        }

        // Other scripts may call before Start, so the player is made on first use.
        bool Ready()
        {
            if (player != null || clip == null) return player != null;
            player = new Player(clip.Data);
            Show();
            return true;
        }

        void Show()
        {
            if (requested != null && requested.Data == player.Clip) clip = requested;
            if (frame == player.Frame) return;
            frame = player.Frame;
            sprite = frame != null ? clip.atlas.FindSprite(frame.Sprite.Name) : null;
            if (TryGetComponent(out view)) view.Sprite = sprite;
        }

        bool TryPlace(out Placement placement)
        {
            placement = default(Placement);
            if (!Ready() || sprite == null) return false;
            // With nothing to draw on, as on a server, boxes are still placed as a renderer would place them.
            placement = view != null ? view.Place(sprite) : Placement.AtPivot(sprite.Data, sprite.atlas.pixelsPerUnit);
            return true;
        }
    }
}
