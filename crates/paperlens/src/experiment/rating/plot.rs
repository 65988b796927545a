//! A report as a plot of dots and intervals.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::text::label;
use super::{Measured, Outcome, Report};
use crate::Estimate;
use crate::experiment::harness::page::{SYNTHETIC, runs_missing};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const HEADER: u32 = 62;
const PANEL_HEAD: u32 = 44;
const ROW: u32 = 24;
const AXIS: u32 = 28;
const FOOTER: u32 = 30;
const LABELS: u32 = 170;
const PANELS: u32 = 750;
const MARGIN: i32 = 16;

const INK: RGBColor = RGBColor(33, 37, 41);
const MUTED: RGBColor = RGBColor(100, 106, 113);
const GRID: RGBColor = RGBColor(232, 234, 237);
const PUBLISHED: RGBColor = RGBColor(0, 102, 170);
const OURS: RGBColor = RGBColor(200, 85, 0);

/// One measure of every row, beside the value that shows no skill or no change.
struct Panel {
    title: &'static str,
    mark: (&'static str, f64),
    estimate: fn(&Measured) -> Option<Estimate>,
}

impl Report {
    /// The table as an SVG plot: each row's accuracy, AUC and any decline, with 95% intervals.
    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        let size = (LABELS + PANELS, HEADER + self.body_height() + FOOTER);
        self.draw(&SVGBackend::with_string(&mut svg, size).into_drawing_area())
            .expect("drawing into a string cannot fail");
        svg
    }

    fn body_height(&self) -> u32 {
        PANEL_HEAD + ROW * self.rows.len() as u32 + AXIS
    }

    fn draw(&self, page: &Area) -> Drawn {
        page.fill(&WHITE)?;
        page.draw_text(&shortened(&self.title(), 95), &font(21, &INK, HPos::Left), (MARGIN, 22))?;
        page.draw_text(&self.method(), &font(16, &MUTED, HPos::Left), (MARGIN, 46))?;
        if self.synthetic {
            let right = (LABELS + PANELS) as i32 - MARGIN;
            page.draw_text(SYNTHETIC, &font(16, &OURS, HPos::Right), (right, 46))?;
        }

        let (body, footer) = page.split_vertically(HEADER).1.split_vertically(self.body_height());
        let (labels, plots) = body.split_horizontally(LABELS);
        for (index, row) in self.rows.iter().enumerate() {
            let place = (LABELS as i32 - 4, (PANEL_HEAD + ROW * index as u32 + ROW / 2) as i32);
            labels.draw_text(&shortened(&label(row), 22), &font(16, &INK, HPos::Right), place)?;
        }
        let panels = self.panels();
        for (panel, area) in panels.iter().zip(plots.split_evenly((1, panels.len()))) {
            self.draw_panel(panel, &area)?;
        }

        let ours = self.rows.iter().any(|row| row.row.published.is_none());
        let legend = format!(
            "Means on the test papers, with 95% intervals from a bootstrap over papers.{}",
            if ours { " Orange squares are ours, and not in the paper." } else { "" }
        );
        footer.draw_text(&legend, &font(15, &MUTED, HPos::Left), (MARGIN, 12))?;
        page.present()
    }

    fn panels(&self) -> Vec<Panel> {
        let measured = || self.rows.iter().filter_map(|row| row.measured());
        let majority = measured().next().map_or(0.5, |row| row.test.majority.value);
        let mut panels = vec![
            Panel {
                title: "Accuracy",
                mark: ("majority", majority),
                estimate: |row| Some(row.test.accuracy),
            },
            Panel { title: "AUC", mark: ("chance", 0.5), estimate: |row| Some(row.test.auc) },
        ];
        if measured().any(|row| row.decline.is_some()) {
            let estimate = |row: &Measured| Some(row.decline?.bootstrap.auc.estimate);
            panels.push(Panel { title: "Decline in AUC", mark: ("none", 0.0), estimate });
        }
        panels
    }

    fn draw_panel(&self, panel: &Panel, area: &Area) -> Drawn {
        let (mark_name, mark) = panel.mark;
        let estimates: Vec<_> = self.rows.iter().map(|row| row.measured().and_then(panel.estimate)).collect();
        let span = span(mark, estimates.iter().flatten());
        let top = self.rows.len() as f64;
        let mut chart = ChartBuilder::on(area)
            .margin_top(PANEL_HEAD)
            .margin_left(MARGIN)
            .margin_right(MARGIN)
            .x_label_area_size(AXIS)
            .build_cartesian_2d(span.clone(), 0.0..top)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .x_labels(6)
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(MUTED)
            .label_style(("sans-serif", 15).into_font().color(&MUTED))
            // Adding zero turns a rounded -0.0 into 0.0.
            .x_label_formatter(&|x| format!("{:.2}", (x * 100.0).round() / 100.0 + 0.0))
            .draw()?;
        let middle = area.dim_in_pixel().0 as i32 / 2;
        area.draw_text(panel.title, &font(17, &INK, HPos::Center), (middle, 14))?;

        let canvas = chart.plotting_area();
        canvas.draw(&PathElement::new([(mark, 0.0), (mark, top)], MUTED))?;
        let mark_label = Text::new(mark_name, (0, -9), font(14, &MUTED, HPos::Center));
        canvas.draw(&(EmptyElement::at((mark, top)) + mark_label))?;
        for (index, (row, estimate)) in self.rows.iter().zip(estimates).enumerate() {
            let y = top - index as f64 - 0.5;
            let Some(Estimate { value, low, high }) = estimate else {
                let why = match row.outcome {
                    Outcome::Measured(_) => continue,
                    Outcome::NotApplicable => "not applicable".to_owned(),
                    Outcome::Incomplete { missing } => runs_missing(missing),
                };
                canvas.draw(&Text::new(why, (span.end, y), font(14, &MUTED, HPos::Right)))?;
                continue;
            };
            let colour = if row.row.published.is_some() { PUBLISHED } else { OURS };
            canvas.draw(&PathElement::new([(low, y), (high, y)], colour.stroke_width(2)))?;
            if row.row.published.is_some() {
                canvas.draw(&Circle::new((value, y), 4, colour.filled()))?;
            } else {
                let square = Rectangle::new([(-4, -4), (4, 4)], colour.filled());
                canvas.draw(&(EmptyElement::at((value, y)) + square))?;
            }
        }
        Ok(())
    }
}

/// An axis that holds the mark and every interval, and is wide enough for ticks of two decimals.
fn span<'a>(mark: f64, estimates: impl Iterator<Item = &'a Estimate>) -> Range<f64> {
    let (low, high) = estimates.fold((mark, mark), |(low, high), e| (low.min(e.low), high.max(e.high)));
    let room = (0.06 * (high - low)).max((0.06 - (high - low)) / 2.0);
    low - room..high + room
}

fn font(size: u32, colour: &RGBColor, side: HPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(colour).pos(Pos::new(side, VPos::Center))
}

fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        text.to_owned()
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}
