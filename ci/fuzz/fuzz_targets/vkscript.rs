#![no_main]

use snout_fuzz::text;

snout_fuzz::target!(snout::fuzzing::vkscript, text::mutate_script, text::cross);
