/* Pictures as they are really saved: deep, turned, or cut short. */
#include "io/file.h"
#include "io/image.h"
#include "support/files.h"
#include "support/support.h"

#include <stb/stb_image_write.h>
#include <zlib.h>

#define PICTURE(text) bytes_file(cx, "picture", text, sizeof(text) - 1)

static gsl_matrix *grey(dadl_context *cx, const char *path, size_t width, size_t height)
{
    return dadl_read_image(cx, path, NULL, width, height, 1);
}

CASE(image, netpbm_is_scaled_by_its_largest_value)
{
    const gsl_matrix *ramp = MATRIX(1, 3, 0, 0.25, 1);
    ASSERT_CLOSE(grey(cx, PICTURE("P5 3 1 1024\n\0\0\1\0\4\0"), 3, 1), ramp, 0);
    ASSERT_CLOSE(grey(cx, PICTURE("P5\n# a remark\n3 1\n4\n\0\1\4"), 3, 1), ramp, 0);
    ASSERT_CLOSE(grey(cx, PICTURE("P2 3 1 400\n0 100\n400\n"), 3, 1), ramp, 0);
    ASSERT_CLOSE(dadl_read_image(cx, PICTURE("P6 1 1 1024\n\0\0\1\0\4\0"), NULL, 1, 1, 3), ramp, 0);
    ASSERT_CLOSE(dadl_read_image(cx, PICTURE("P3 1 1 4 0 1 4"), NULL, 1, 1, 3), ramp, 0);
}

static void append_chunk(FILE *file, const void *type_and_data, size_t size)
{
    const uint32_t length = __builtin_bswap32((uint32_t)size - 4);
    const uint32_t sum = __builtin_bswap32((uint32_t)crc32(0, type_and_data, (uInt)size));
    fwrite(&length, 4, 1, file);
    fwrite(type_and_data, size, 1, file);
    fwrite(&sum, 4, 1, file);
}

CASE(image, a_png_keeps_all_16_bits)
{
    unsigned char data[64] = "IDAT";
    uLongf size = sizeof data - 4;
    compress(data + 4, &size, (const Bytef *)"\0\0\x20\x0F\xFF", 5);
    const char *path = PICTURE("\x89PNG\r\n\x1A\n");
    FILE *file = fopen(path, "abe");
    append_chunk(file, "IHDR\0\0\0\2\0\0\0\1\x10\0\0\0\0", 17);
    append_chunk(file, data, size + 4);
    append_chunk(file, "IEND", 4);
    fclose(file);
    ASSERT_CLOSE(grey(cx, path, 2, 1), MATRIX(1, 2, 32.0 / 65535, 4095.0 / 65535), 0);
}

/* Three by two flat squares, of brightness 0 to 5 fifths in reading order. */
enum { SIDE = 8, WIDTH = 3 * SIDE, HEIGHT = 2 * SIDE };

static const char *squares(dadl_context *cx, size_t format)
{
    unsigned char pixels[HEIGHT][WIDTH];
    for (size_t i = 0; i < HEIGHT; i++) {
        for (size_t j = 0; j < WIDTH; j++) {
            pixels[i][j] = (unsigned char)(51 * (i / SIDE * 3 + j / SIDE));
        }
    }
    const char *path = scratch_path(cx, "squares");
    stbi_write_tga_with_rle = 0;
    cr_assert(format == 0   ? stbi_write_jpg(path, WIDTH, HEIGHT, 1, pixels, 100)
              : format == 1 ? stbi_write_png(path, WIDTH, HEIGHT, 1, pixels, WIDTH)
              : format == 2 ? stbi_write_bmp(path, WIDTH, HEIGHT, 1, pixels)
                            : stbi_write_tga(path, WIDTH, HEIGHT, 1, pixels));
    return path;
}

static void read_one(dadl_context *cx, void *path)
{
    grey(cx, *(const char **)path, 1, 1);
}

CASE(image, a_cut_file_of_any_format_is_refused)
{
    for (size_t format = 0; format <= 4; format++) {
        const char *whole = format < 4 ? squares(cx, format) : PICTURE("P5 2 2 255\nabcd");
        grey(cx, whole, 1, 1);
        size_t size = 0;
        const char *bytes = dadl_read_file(cx, whole, &size);
        for (size_t lost = 1; lost <= size; lost += 1 + lost / 4) {
            const char *path = bytes_file(cx, "cut", bytes, size - lost);
            cr_expect(!dadl_try(cx, read_one, &path) && strstr(dadl_failure_text(cx), "cut short"),
                      "format %zu, less %zu bytes", format, lost);
        }
    }
}

CASE(image, a_jpeg_is_turned_as_its_camera_says)
{
    const char *shown[] = {"012345", "210543", "543210", "345012",
                           "031425", "304152", "524130", "251403"};
    char exif[2][36] = {"\xFF\xE1\0\x22"
                        "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0?",
                        "\xFF\xE1\0\x22"
                        "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0?"};
    size_t size = 0;
    const char *plain = dadl_read_file(cx, squares(cx, 0), &size);
    for (size_t k = 0; k < 2 * DADL_COUNT(shown); k++) {
        const size_t orientation = k / 2 + 1;
        char *bytes = memcpy(DADL_NEW(cx, char, size + sizeof *exif), plain, 2);
        memcpy(bytes + 2, exif[k % 2], sizeof *exif);
        memcpy(bytes + 2 + sizeof *exif, plain + 2, size - 2);
        *(char *)memchr(bytes, '?', sizeof *exif) = (char)orientation;
        const char *path = bytes_file(cx, "turned.jpg", bytes, size + sizeof *exif);
        const size_t across = orientation < 5 ? 3 : 2;
        for (size_t square = 0; square < 6; square++) {
            const size_t row = square / across;
            const double box[] = {SIDE * (double)(square % across), SIDE * (double)row, SIDE, SIDE};
            const double found = dadl_read_image(cx, path, box, 1, 1, 1)->data[0];
            const int fifths = shown[orientation - 1][square] - '0';
            cr_expect_float_eq(found * 5, fifths, 0.1, "orientation %zu", orientation);
        }
    }
}
