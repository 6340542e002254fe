/* What mismatches.pyx declares, rightly and wrongly. */
typedef long long count_t;
typedef struct point {
  double x, y;
  int inner_tag;
} point;
struct other {
  int n;
};
typedef struct hidden* handle;
enum level { LOW, HIGH };

#define tag inner_tag
#define LIMIT 10
#define squared(x) ((x) * (x))

double mean(const double* values, count_t count);
long long big(void);
char* text(void);
void nothing(void);
void fill(double* values);
void move(point* target);
int two(int a, int b);
int each(int (*visit)(void*, int), void* context);
int format(const char* pattern, ...);
handle open_handle(enum level wanted);
extern double ratio;
