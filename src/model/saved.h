/* The model file: a head that every kind shares, then the kind's own body. See brood-model(5). */
#ifndef BROOD_SAVED_H
#define BROOD_SAVED_H

#include "encode/encoding.h"
#include "net/net.h"

/* Start writing a model file, whose body and archive_end follow. */
void saved_head_write(Archive *archive, const char *kind, const Encoding *encoding);
/* Start reading one. The caller frees the kind's name and the encoding. */
Encoding *saved_head_read(Archive *archive, char **kind);
/* A body that is a network. A reader checks it against these sizes. */
void saved_body_archive(Archive *archive, Net *net, int inputs, int outputs);

/* Save a plain network, atomically. Without an encoding it gets the identity. */
void saved_network_write(const char *path, const Net *net, const Encoding *encoding);
/* Read the text of a model whose body is a network. The caller frees both results. */
Net saved_network_read(Bytes *text, const char *name, Encoding **encoding);

#endif
