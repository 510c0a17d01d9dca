// Stands in for the LibXDiff inside libgit2, which is LGPL, so that a static link leaves it out. ciplan never calls it:
// see git/history/line_diff.h.
extern "C" {

int xdl_diff() { return -1; }
int xdl_merge() { return -1; }
}
