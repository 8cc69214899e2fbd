// The operations of package backend, but for the matrix product, which is cuBLAS's.
// NVRTC compiles this file when a GPU is first opened, with that package's constants
// as macros. Sums run in a fixed order, without atomics, so that runs repeat exactly.

typedef long long Int;

struct Matrix {
    float *data;
    Int rows, cols, stride;

    // One row or one column is repeated.
    __device__ float &operator()(Int row, Int col) const {
        return data[(rows == 1 ? 0 : row) * stride + (cols == 1 ? 0 : col)];
    }
};

// Gives the thread the row and col of one element of m, or ends it.
#define ELEMENT_OF(m)                                          \
    const Int element = (Int)blockIdx.x * blockDim.x + threadIdx.x; \
    if (element >= m.rows * m.cols) return;                    \
    const Int row = element / m.cols, col = element - row * m.cols

__device__ float apply(int func, float a, float b, float p, float q) {
    switch (func) {
    case FILL: return p;
    case AFFINE: return a * p + q;
    case EXP: return expf(a);
    case LOG: return logf(a);
    case SQRT: return sqrtf(a);
    case ADD: return a + b;
    case SUB: return a - b;
    case MUL: return a * b;
    case DIV: return a / b;
    case MAX: return b > a ? b : a;
    default: return b > p ? a : a * q;
    }
}

extern "C" __global__ void map(int func, Matrix out, Matrix a, Matrix b, float p, float q) {
    ELEMENT_OF(out);
    out(row, col) = apply(func, a.data ? a(row, col) : 0, b.data ? b(row, col) : 0, p, q);
}

extern "C" __global__ void finish_product(Matrix out, Matrix bias, int relu) {
    ELEMENT_OF(out);
    const float x = out(row, col) + (bias.data ? bias(0, col) : 0);
    out(row, col) = relu && x < 0 ? 0 : x;
}

// Rounds to the nearest bfloat16, ties to even. out's stride counts 16-bit values.
extern "C" __global__ void to_bfloat16(Matrix out, Matrix a) {
    ELEMENT_OF(out);
    const float x = a(row, col);
    const unsigned bits = __float_as_uint(x);
    ((unsigned short *)out.data)[row * out.stride + col] = x != x ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

extern "C" __global__ void gather(Matrix out, Matrix index, Matrix table) {
    ELEMENT_OF(out);
    out(row, col) = table(((const int *)index.data)[row], col);
}

__device__ unsigned mix(unsigned x) {
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}

// The noise is backend.Noise.
extern "C" __global__ void drop_mask(Matrix out, Matrix seed, unsigned stream, float rate) {
    ELEMENT_OF(out);
    const unsigned hash = mix(mix(*(const unsigned *)seed.data + stream * 0x9e3779b9u) ^ mix((unsigned)element));
    out(row, col) = (hash >> 8) / 16777216.f < rate ? 0 : 1 / (1 - rate);
}

extern "C" __global__ void adam(Matrix w, Matrix first, Matrix second, Matrix grad, Matrix step) {
    ELEMENT_OF(w);
    const float g = grad(row, col);
    const float m = first(row, col) += (float)(1 - ADAM_BETA1) * (g - first(row, col));
    const float v = second(row, col) += (float)(1 - ADAM_BETA2) * (g * g - second(row, col));
    w(row, col) -= step(0, 0) * (m / (sqrtf(v) * step(0, 1) + (float)ADAM_EPSILON));
}

__device__ float neutral(int func) { return func == MAX ? __int_as_float(0xff800000) : 0; }

// A warp folds a row.
extern "C" __global__ void reduce_rows(int func, Matrix out, Matrix a) {
    const Int row = ((Int)blockIdx.x * blockDim.x + threadIdx.x) / WARP;
    if (row >= a.rows) return;
    float total = neutral(func);
    for (Int col = threadIdx.x % WARP; col < a.cols; col += WARP) total = apply(func, total, a(row, col), 0, 0);
    for (int gap = WARP / 2; gap > 0; gap /= 2) total = apply(func, total, __shfl_down_sync(~0u, total, gap), 0, 0);
    if (threadIdx.x % WARP == 0) out(row, 0) = total;
}

// In the kernels below, a block takes STRIP_COLS columns, and STRIP_ROWS threads share
// the rows of each. Threads past the last column get no rows, but meet every barrier.
#define STRIP_OF(m)                                                        \
    const Int col = (Int)blockIdx.x * STRIP_COLS + threadIdx.x % STRIP_COLS; \
    const Int first_row = col < m.cols ? threadIdx.x / STRIP_COLS : m.rows
#define EACH_ROW(m) for (Int row = first_row; row < m.rows; row += STRIP_ROWS)

// Folds the parts of the threads of one column, and gives each of them the result.
__device__ float fold_column(int func, float part) {
    __shared__ float parts[STRIP_ROWS * STRIP_COLS];
    __syncthreads();
    parts[threadIdx.x] = part;
    __syncthreads();
    float total = neutral(func);
    for (int i = 0; i < STRIP_ROWS; i++) total = apply(func, total, parts[i * STRIP_COLS + threadIdx.x % STRIP_COLS], 0, 0);
    return total;
}

extern "C" __global__ void reduce_columns(int func, Matrix out, Matrix a) {
    STRIP_OF(a);
    float total = neutral(func);
    EACH_ROW(a) total = apply(func, total, a(row, col), 0, 0);
    total = fold_column(func, total);
    if (first_row == 0) out(0, col) = total;
}

extern "C" __global__ void batch_norm(Matrix out, Matrix means, Matrix inv_stds, Matrix running_mean, Matrix running_var,
                                      Matrix x, Matrix gamma, Matrix beta, float slope) {
    STRIP_OF(x);
    const float n = x.rows;
    float sum = 0, squares = 0;
    EACH_ROW(x) sum += x(row, col);
    const float mean = fold_column(ADD, sum) / n;
    EACH_ROW(x) squares += (x(row, col) - mean) * (x(row, col) - mean);
    squares = fold_column(ADD, squares);
    const float inv_std = 1 / sqrtf(squares / n + (float)NORM_EPSILON);
    EACH_ROW(x) {
        const float y = (x(row, col) - mean) * (gamma(0, col) * inv_std) + beta(0, col);
        out(row, col) = y > 0 ? y : y * slope;
    }
    if (first_row == 0) {
        means(0, col) = mean;
        inv_stds(0, col) = inv_std;
        running_mean(0, col) += (float)NORM_MOMENTUM * (mean - running_mean(0, col));
        running_var(0, col) += (float)NORM_MOMENTUM * (squares / (n - 1) - running_var(0, col));
    }
}

extern "C" __global__ void batch_norm_grad(Matrix dx, Matrix d_gammas, Matrix d_betas, Matrix d_out, Matrix out, Matrix x,
                                           Matrix gamma, Matrix mean, Matrix inv_std, float slope) {
    STRIP_OF(x);
    const float n = x.rows;
    auto gated = [&](Int row) { return out(row, col) > 0 ? d_out(row, col) : d_out(row, col) * slope; };
    auto standard = [&](Int row) { return (x(row, col) - mean(0, col)) * inv_std(0, col); };
    float d_beta = 0, d_gamma = 0;
    EACH_ROW(x) {
        d_beta += gated(row);
        d_gamma += gated(row) * standard(row);
    }
    d_beta = fold_column(ADD, d_beta);
    d_gamma = fold_column(ADD, d_gamma);
    EACH_ROW(x) dx(row, col) = gamma(0, col) * inv_std(0, col) * (gated(row) - (d_beta + standard(row) * d_gamma) / n);
    if (first_row == 0) {
        d_betas(0, col) = d_beta;
        d_gammas(0, col) = d_gamma;
    }
}
