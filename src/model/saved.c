#include "model/saved.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"

#include <string.h>

enum { MODEL_VERSION = 1 };

static Encoding *head_archive(Archive *archive, char **kind, Encoding *encoding)
{
    archive_begin(archive, "model", MODEL_VERSION);
    archive_tag(archive, "kind");
    archive_text(archive, kind);
    return encoding_archive(archive, encoding);
}

void saved_head_write(Archive *archive, const char *kind, const Encoding *encoding)
{
    char *name = (char *)kind;
    head_archive(archive, &name, (Encoding *)encoding);
}

Encoding *saved_head_read(Archive *archive, char **kind)
{
    return head_archive(archive, kind, NULL);
}

void saved_body_archive(Archive *archive, Net *net, int inputs, int outputs)
{
    net_archive(archive, net);
    if (archive->reading && (net->shape.inputs != inputs || net->shape.outputs != outputs))
        archive_fail(archive, "the network does not fit the model's inputs and outputs");
}

void saved_network_write(const char *path, const Net *net, const Encoding *encoding)
{
    Encoding *identity = encoding ? NULL : encoding_identity(net->shape.inputs, net->shape.outputs);
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    Net body = *net;
    saved_head_write(&archive, "network", encoding ? encoding : identity);
    net_archive(&archive, &body);
    archive_end(&archive);
    file_write(path, &text);
    bytes_free(&text);
    encoding_free(identity);
}

Net saved_network_read(Bytes *text, const char *name, Encoding **encoding)
{
    static const char body_start[] = "\nnetwork ";
    Archive archive = archive_reader(text, name);
    char *kind;
    *encoding = saved_head_read(&archive, &kind);
    if (strncmp(text->data + archive.at, body_start, strlen(body_start)) != 0)
        fail("%s: a model of the kind %s is not a network", name, kind);
    free(kind);
    Net net;
    saved_body_archive(&archive, &net, (*encoding)->inputs, (*encoding)->outputs);
    archive_end(&archive);
    return net;
}
