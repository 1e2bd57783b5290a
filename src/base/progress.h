/* How far a long fit has come, as one line on a terminal. Like that, it is the process's. */
#ifndef BROOD_BASE_PROGRESS_H
#define BROOD_BASE_PROGRESS_H

/* If standard error is a terminal, show the line from a second on, until progress_end. */
void progress_begin(const char *activity);
void progress_end(void);

/* What is noted from now on is of one part, from 0, among so many equal ones. */
void progress_part(int part, int parts);

/* So much of the work, or of the part, is done. This is cheap, and does nothing else. */
void progress_note(double done, double total);

#endif
