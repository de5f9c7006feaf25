//! Finds a program's drawing where the display does not show it.

use mariner_runtime::image::Address;
use mariner_runtime::mips::Machine;

use crate::Bitmap;

/// How much of the heap, past what sbrk has given, is searched.
const HEAP_BYTES: u32 = 0x1_0000;

/// What to tell the user, if the picture is blank or goes on past its last row.
pub fn note(machine: &Machine, bitmap: Bitmap, is_blank: bool) -> Option<String> {
    let layout = machine.layout();
    // No label and no sbrk covers these, so what lies there is a drawing.
    let unclaimed =
        [layout.data.first..layout.data_start.0, machine.heap_end.0..machine.heap_end.0.saturating_add(HEAP_BYTES)];
    let is_drawn = |address: &u32| machine.memory.read(Address(*address), 4).is_some_and(|word| word != 0);
    let (base, row) = (bitmap.base.0, 4 * bitmap.grid().width);
    let end = base.checked_add(row * bitmap.grid().height)?;
    if !is_blank {
        let is_unclaimed = |address: &u32| unclaimed.iter().any(|range| range.contains(address));
        let goes_on = |address: u32| is_unclaimed(&address) && is_drawn(&address) && is_drawn(&(address - row));
        let note = "the program draws past the display's last row; check `--display-size` and `--display-unit`";
        return (end..end.saturating_add(row)).step_by(4).any(goes_on).then(|| note.into());
    }
    let mut elsewhere = unclaimed.into_iter().flat_map(|range| range.step_by(4));
    let found = elsewhere.find(|address| !(base..end).contains(address) && is_drawn(address));
    let named = found.and_then(|found| Bitmap::BASES.into_iter().rfind(|(_, start)| start.0 <= found));
    Some(match (found, named) {
        (Some(found), Some((name, start))) if start.0 != base => {
            let register = if name == "gp" { " ($gp)" } else { "" };
            format!(
                "the program draws at {found:#x}{register}, outside the display; show that with `--display-base {name}`"
            )
        }
        (Some(found), _) => format!("the program draws at {found:#x}, past the display's end; check `--display-size`"),
        (None, _) => {
            format!("nothing has been drawn at {base:#x}; if the program draws elsewhere, set `--display-base`")
        }
    })
}
