//! Colours, spacing and frames.

use eframe::egui::{
    Color32, Context, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Theme, style::ScrollStyle, vec2,
};

pub(crate) const BACKDROP: Color32 = Color32::from_rgb(0x14, 0x15, 0x18);
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x1E, 0x20, 0x25);
pub(crate) const RAISED: Color32 = Color32::from_rgb(0x2B, 0x2E, 0x36);
pub(crate) const HOVERED: Color32 = Color32::from_rgb(0x38, 0x3C, 0x46);
pub(crate) const LINE: Color32 = Color32::from_rgb(0x30, 0x33, 0x3B);
pub(crate) const CHECKS: [Color32; 2] = [Color32::from_rgb(0x33, 0x35, 0x3B), Color32::from_rgb(0x3D, 0x40, 0x47)];

pub(crate) const BRIGHT: Color32 = Color32::from_rgb(0xF4, 0xF2, 0xEE);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xD5, 0xD6, 0xDA);
pub(crate) const WEAK: Color32 = Color32::from_rgb(0x99, 0x9D, 0xA8);
pub(crate) const FAINT: Color32 = Color32::from_rgb(0x5C, 0x61, 0x6D);

pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xF0, 0xAD, 0x52);
pub(crate) const SELECTED: Color32 = Color32::from_rgb(0x4D, 0x3C, 0x25);
pub(crate) const SHARED: Color32 = Color32::from_rgb(0x4C, 0xD0, 0xC2);
pub(crate) const GOOD: Color32 = Color32::from_rgb(0x86, 0xD9, 0x93);
pub(crate) const RED: Color32 = Color32::from_rgb(0xFF, 0x6B, 0x68);
pub(crate) const BLUE: Color32 = Color32::from_rgb(0x62, 0xB0, 0xFF);
pub(crate) const VIOLET: Color32 = Color32::from_rgb(0xC9, 0x95, 0xFF);
pub(crate) const ERROR_GROUND: Color32 = Color32::from_rgb(0x4A, 0x22, 0x24);
pub(crate) const ERROR_TEXT: Color32 = Color32::from_rgb(0xFF, 0xD2, 0xCF);

pub(crate) const RADIUS: u8 = 4;

pub(crate) fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        for (kind, size) in
            [(TextStyle::Small, 11.0), (TextStyle::Body, 13.0), (TextStyle::Button, 13.0), (TextStyle::Heading, 17.0)]
        {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(8.0, 6.0), vec2(10.0, 4.0));
        (spacing.interact_size, spacing.scroll, spacing.tooltip_width) =
            (vec2(40.0, 22.0), ScrollStyle::floating(), 340.0);

        spacing.scroll.floating_allocated_width = 10.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, BACKDROP);
        (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, HOVERED), Some(WEAK));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (SELECTED, Stroke::new(1.0, ACCENT));
        // A blinking cursor would keep an idle window drawing.
        (visuals.text_cursor.blink, visuals.text_cursor.stroke.color) = (false, ACCENT);
        (visuals.indent_has_left_vline, visuals.disabled_alpha) = (false, 0.6);
        let widgets = &mut visuals.widgets;
        for (widget, fill, text, line) in [
            (&mut widgets.noninteractive, PANEL, TEXT, LINE),
            (&mut widgets.inactive, RAISED, TEXT, HOVERED),
            (&mut widgets.hovered, HOVERED, BRIGHT, FAINT),
            (&mut widgets.active, HOVERED, BRIGHT, ACCENT),
            (&mut widgets.open, HOVERED, BRIGHT, FAINT),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, text);
            (widget.bg_stroke, widget.corner_radius, widget.expansion) =
                (Stroke::new(1.0, line), CornerRadius::same(RADIUS), 0.0);
        }
    });
}

pub(crate) fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(12)
}

pub(crate) fn bar() -> Frame {
    panel().inner_margin(Margin::symmetric(12, 6))
}

pub(crate) fn backdrop() -> Frame {
    Frame::new().fill(BACKDROP)
}

pub(crate) fn card() -> Frame {
    Frame::new().fill(RAISED.gamma_multiply(0.6)).corner_radius(6).inner_margin(10)
}
