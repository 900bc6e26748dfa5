// A tube with two bones, a hat and two flexes.
$modelname "guard.mdl"
$cdmaterials "models\guard\"
$definevariable rate 10

$Model "body" "BODY" {
    flexfile "face.vta" {
        defaultflex frame 0
        flex "poke" frame 1
        flex "breathe" frame 2
    }
}
$include "parts.qci"

$definemacro gesture name file \\
    $sequence $name$ $file$ fps $rate$

$sequence idle "body.smd" loop ACT_IDLE 1
$gesture wave wave
$sequence "end" { "wave" frames 1 2 fps 5 { event 1004 1 "step.wav" } }
$lod 20 { replacemodel "body" "hat" }
/* The reference again, which must stay coarse here. */
$collisionmodel "body.smd" { $mass 80 }
