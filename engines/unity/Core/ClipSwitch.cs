namespace Marquetry
{
    /// <summary>When a change of clip takes effect.</summary>
    public enum ClipSwitch
    {
        /// <summary>When the current frame ends, so that no frame is cut short.</summary>
        NextFrame,
        /// <summary>At once.</summary>
        Now,
        /// <summary>When the current clip has played its last pass, or comes round if it loops.</summary>
        ClipEnd,
    }
}
