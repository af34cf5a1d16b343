int putchar(int);

struct particle { int x, y, mass; };

/* Which of these stores can change what the loop reads next? */
void drift(struct particle *all, long count, const int *wind, int *restrict moved) {
  for (long i = 0; i < count; i++) {
    all[i].x += *wind;
    all[count - 1].y += 1;
    *moved += 1;
  }
}

/* The result comes from one of two places. */
const char *after_comma(const char *text) {
  for (const char *p = text; *p; p++)
    if (*p == ',') return p + 1;
  return "none";
}

int main(void) {
  struct particle all[2] = {{1, 2, 3}, {4, 5, 6}};
  int wind = 2, moved = 0;
  drift(all, 2, &wind, &moved);
  for (const char *p = after_comma("skip,x = "); *p; p++) putchar(*p);
  putchar('0' + all[1].x);
  putchar('\n');
  return moved - 2;
}
