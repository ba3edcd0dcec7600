# libsoxr calls these functions of src/fft4g32.c with more arguments than they take, which
# WebAssembly does not allow. This gives them the rest.
s/null(void)/null(int length)/
s/double \* H)/double * H, void * scratch)/
s/nothing(void) {}/nothing(void * setup) {}\nstatic void in_order(int n, void * a, void * b, void * c) {}/
/(fn_t)multiplier/{n;s/nothing/in_order/}
