#ifndef BROOD_VERSION_H
#define BROOD_VERSION_H

#define BROOD_VERSION "2.0"

#endif
