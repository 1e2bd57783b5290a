#ifndef BROOD_VERSION_H
#define BROOD_VERSION_H

#define BROOD_VERSION "1.0"

#endif
