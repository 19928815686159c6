#![no_main]

use snout_fuzz::text;

snout_fuzz::target!(snout::fuzzing::script, text::mutate_script, text::cross);
