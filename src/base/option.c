#include "base/option.h"

#include "base/cpu.h"
#include "base/fail.h"
#include "base/file.h"
#include "base/number.h"
#include "base/version.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static int find(const Command *command, char letter)
{
    for (int i = 0; i < command->option_count; i++)
        if (command->options[i].letter == letter)
            return i;
    return -1;
}

static const char **text_target(const Option *option)
{
    return option->text ? option->text : option->input ? option->input : option->output;
}

void command_add(Command *command, const Option *rows, int count)
{
    for (int i = 0; i < count; i++) {
        const Option *row = &rows[i];
        if (find(command, row->letter) >= 0 || command->option_count == OPTION_LIMIT)
            fail("the option -%c is declared twice", row->letter);
        if (!(row->flag || row->integer || row->large || row->real || text_target(row)) ||
            (row->choices && !row->integer))
            fail("the option -%c is declared without a variable to set", row->letter);
        command->options[command->option_count++] = rows[i];
    }
}

const Option *command_option(const Command *command, char letter)
{
    int at = find(command, letter);
    return at < 0 ? NULL : &command->options[at];
}

bool command_has(const Command *command, char letter)
{
    return find(command, letter) >= 0;
}

bool command_gave(const Command *command, char letter)
{
    int at = find(command, letter);
    return at >= 0 && command->given[at];
}

static int parse_choice(const Option *option, const char *text)
{
    char expected[256] = "";
    for (int i = 0; option->choices[i]; i++) {
        if (strcmp(text, option->choices[i]) == 0)
            return i;
        size_t used = strlen(expected);
        const char *joint = option->choices[i + 1] ? ", " : " or ";
        snprintf(expected + used, sizeof expected - used, "%s%s", i ? joint : "",
                 option->choices[i]);
    }
    fail("-%c %s: expected %s", option->letter, text, expected);
}

static void parse_value(const Option *option, const char *text)
{
    int64_t whole;
    if (text_target(option)) {
        *text_target(option) = text;
    } else if (option->choices) {
        *option->integer = parse_choice(option, text);
    } else if (option->real) {
        if (!real_parse(text, option->real) || *option->real < option->low ||
            *option->real > option->high)
            fail("-%c %s: expected a number from %g to %g", option->letter, text, option->low,
                 option->high);
    } else if (!integer_parse(text, &whole) || whole < (int64_t)option->low ||
               whole > (int64_t)option->high) {
        fail("-%c %s: expected a whole number from %.0f to %.0f", option->letter, text, option->low,
             option->high);
    } else if (option->large) {
        *option->large = whole;
    } else {
        *option->integer = (int)whole;
    }
}

static void print_help(const Command *command, FILE *stream)
{
    fprintf(stream, "usage: %s [options]%s%s\n%s\n\n", program_name(), command->synopsis ? " " : "",
            command->synopsis ? command->synopsis : "", command->summary ? command->summary : "");
    for (int i = 0; i < command->option_count; i++) {
        const Option *option = &command->options[i];
        fprintf(stream, "  -%c %-10s %s\n", option->letter,
                option->argument ? option->argument : "", option->help);
    }
    fprintf(stream, "  -h, --help    print this help\n");
    fprintf(stream, "  --version     print the version and the vector path in use\n");
    fprintf(stream, "\nThe manual: man %s\n", program_name());
}

static bool answer_query(const Command *command, const char *word)
{
    bool help = strcmp(word, "-h") == 0 || strcmp(word, "--help") == 0;
    if (!help && strcmp(word, "--version") != 0)
        return false;
    Output *output = output_open(NULL);
    if (help)
        print_help(command, stdout);
    else
        printf("%s (brood) %s, vector path %s\n", program_name(), BROOD_VERSION,
               cpu_path_names[cpu_path()]);
    output_close(output);
    return true;
}

/* Parse one word of option letters, and return how many words that took. */
static int parse_letters(Command *command, char **words)
{
    if (words[0][1] == '-')
        fail("unknown option %s; try -h", words[0]);
    for (const char *letter = words[0] + 1; *letter; letter++) {
        int at = find(command, *letter);
        if (at < 0)
            fail("unknown option -%c; try -h", *letter);
        const Option *option = &command->options[at];
        command->given[at] = true;
        if (option->flag) {
            *option->flag = true;
            continue;
        }
        if (!letter[1] && !words[1])
            fail("-%c needs a value: %s", *letter, option->argument);
        parse_value(option, letter[1] ? letter + 1 : words[1]);
        return letter[1] ? 1 : 2;
    }
    return 1;
}

static void refuse_overwrites(const Command *command, const Option *writer)
{
    const char *path = *writer->output;
    for (int i = 0; i < command->operand_count; i++)
        if (same_file(path, command->operands[i]))
            fail("-%c %s: this would overwrite the input", writer->letter, path);
    for (int i = 0; i < command->option_count; i++) {
        const Option *other = &command->options[i];
        bool is_file = other->input || (other->output && !is_dash(*other->output));
        if (other != writer && other->output && is_dash(*other->output) && is_dash(path))
            fail("only one of -%c and -%c can go to standard output", writer->letter,
                 other->letter);
        if (other != writer && other->letter != writer->replaces && is_file &&
            same_file(path, *text_target(other)))
            fail("-%c %s: -%c names the same file", writer->letter, path, other->letter);
    }
    if (command_has(command, 'j') && !command_gave(command, 'j') && !path_is_stream(path) &&
        same_open_file(path, STDOUT_FILENO))
        fail("-%c %s: the report goes to the same file", writer->letter, path);
}

/* After >>, a program that answers as it reads would never come to the end. */
static void refuse_appending(const char *input)
{
    if (same_open_file(is_dash(input) ? "/dev/stdin" : input, STDOUT_FILENO))
        fail("%s: this input is also standard output", input_name(input));
}

static void check_files(const Command *command)
{
    for (int i = 0; i < command->operand_count; i++)
        refuse_appending(command->operands[i]);
    if (command->operand_count < command->most_operands)
        refuse_appending("-");
    for (int i = 0; i < command->option_count; i++) {
        if (command->options[i].input)
            refuse_appending(*command->options[i].input);
        if (command->options[i].output)
            refuse_overwrites(command, &command->options[i]);
    }
}

bool command_parse(Command *command, int argc, char **argv)
{
    program_name_set(argv[0]);
    standard_streams_guard();
    cpu_path(); /* a bad BROOD_CPU is bad usage too */
    command->operands = argv + 1;
    bool options_ended = false;
    for (int i = 1; i < argc;) {
        if (options_ended || argv[i][0] != '-' || !argv[i][1]) {
            command->operands[command->operand_count++] = argv[i++];
        } else if (strcmp(argv[i], "--") == 0) {
            options_ended = true;
            i++;
        } else if (answer_query(command, argv[i])) {
            return false;
        } else {
            i += parse_letters(command, argv + i);
        }
    }
    if (command->operand_count < command->least_operands)
        fail("expected %s; try -h", command->synopsis);
    if (command->operand_count > command->most_operands)
        fail("unexpected argument %s; try -h", command->operands[command->most_operands]);
    check_files(command);
    return true;
}

static void spell_word(const char *word, Bytes *line)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789+,-./:=@_";
    if (*word && !word[strspn(word, plain)]) {
        bytes_printf(line, " %s", word);
        return;
    }
    /* A line end must not end the comment that holds the command. */
    bool escaped = strpbrk(word, "\r\n");
    bytes_puts(line, escaped ? " $'" : " '");
    for (const char *c = word; *c; c++) {
        if (escaped && strchr("\r\n\\'", *c))
            bytes_printf(line, "\\%03o", (unsigned)*c);
        else if (*c == '\'')
            bytes_puts(line, "'\\''");
        else
            bytes_append(line, c, 1);
    }
    bytes_puts(line, "'");
}

/* An option's value as it would be typed, or NULL if it is not set. */
static const char *value_text(const Option *option, char number[NUMBER_SIZE])
{
    if (text_target(option))
        return *text_target(option);
    if (option->choices)
        return *option->integer < 0 ? NULL : option->choices[*option->integer];
    if (option->real) {
        double_format(number, *option->real);
        return *option->real < option->low || *option->real > option->high ? NULL : number;
    }
    int64_t whole = option->large ? *option->large : *option->integer;
    snprintf(number, NUMBER_SIZE, "%" PRId64, whole);
    return whole < (int64_t)option->low || whole > (int64_t)option->high ? NULL : number;
}

void command_spell_options(const Command *command, const char *omitted, Bytes *line)
{
    for (int i = 0; i < command->option_count; i++) {
        const Option *option = &command->options[i];
        char number[NUMBER_SIZE];
        const char *value = option->flag ? NULL : value_text(option, number);
        if (strchr(omitted, option->letter) || !(option->flag ? *option->flag : value != NULL))
            continue;
        bytes_printf(line, " -%c", option->letter);
        if (value)
            spell_word(value, line);
    }
}

void command_spell(const Command *command, Bytes *line)
{
    bytes_puts(line, program_name());
    command_spell_options(command, "", line);
    for (int i = 0; i < command->operand_count; i++)
        if (command->operands[i][0] == '-' && command->operands[i][1]) {
            bytes_puts(line, " --");
            break;
        }
    for (int i = 0; i < command->operand_count; i++)
        spell_word(command->operands[i], line);
}
