/* The `host-zlib` module: deflate, for compressed .npz archives. */
#include "config.h"

#include "core/abi/zlib.h"
#include "modules/support.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

/* What deflateInit() would choose. */
#define MEMORY_LEVEL 8

struct gpi_codec {
    z_stream stream;
    bool compress;
};

static gpa_status fail(const gpi_codec *codec, int code)
{
    const char *cause = codec->stream.msg ? codec->stream.msg : zError(code);

    if (code == Z_MEM_ERROR)
        return FAIL_HOST_MEMORY();
    if (code == Z_DATA_ERROR)
        return FAIL(GPA_ERROR_FORMAT, "the compressed data is damaged: %s", cause);
    return FAIL(GPA_ERROR_DEVICE, "zlib failed: %s (%d)", cause, code);
}

/* A negative window size leaves out zlib's own header and checksum. */
static gpa_status open_codec(bool compress, gpi_codec **opened)
{
    gpi_codec *codec = calloc(1, sizeof *codec);
    if (!codec)
        return FAIL_HOST_MEMORY();

    codec->compress = compress;
    int code = compress ? deflateInit2(&codec->stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                       -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY)
                        : inflateInit2(&codec->stream, -MAX_WBITS);
    if (code == Z_OK) {
        *opened = codec;
        return GPA_OK;
    }
    gpa_status status = fail(codec, code);
    free(codec);
    return status;
}

static gpa_status step(gpi_codec *codec, gpi_flow *flow, bool last)
{
    z_stream *stream = &codec->stream;
    uInt offered = (uInt)smaller((int64_t)flow->in_bytes, UINT_MAX);
    uInt room = (uInt)smaller((int64_t)flow->out_bytes, UINT_MAX);

    stream->next_in = flow->in;
    stream->avail_in = offered;
    stream->next_out = flow->out;
    stream->avail_out = room;
    int code = codec->compress
                   ? deflate(stream, last && offered == flow->in_bytes ? Z_FINISH : Z_NO_FLUSH)
                   : inflate(stream, Z_NO_FLUSH);
    if (code != Z_OK && code != Z_STREAM_END && code != Z_BUF_ERROR)
        return fail(codec, code);
    *flow =
        (gpi_flow){stream->next_in, flow->in_bytes - (offered - stream->avail_in), stream->next_out,
                   flow->out_bytes - (room - stream->avail_out), code == Z_STREAM_END};
    return GPA_OK;
}

static void close_codec(gpi_codec *codec)
{
    if (codec->compress)
        deflateEnd(&codec->stream);
    else
        inflateEnd(&codec->stream);
    free(codec);
}

/* zlib's rule is that versions with one first digit are compatible. */
static gpa_status init(const gpi_services *given, const char **running_with)
{
    const char *found = describe_library(zlibVersion, "zlib %s", zlibVersion());

    services = given;
    if (zlibVersion()[0] != ZLIB_VERSION[0])
        return FAIL(GPA_ERROR_NO_DEVICE,
                    "%s was loaded, but gpuarray was built with zlib " ZLIB_VERSION
                    ". Install that version, or rebuild gpuarray",
                    found);
    *running_with = found;
    return GPA_OK;
}

static const gpi_zlib zlib = {.open = open_codec, .step = step, .close = close_codec};

MODULE = {
    .abi = GPI_MODULE_ABI,
    .name = "host-zlib",
    .built_against = "zlib " ZLIB_VERSION,
    .init = init,
    .zlib = &zlib,
};
