package dev.drover.dialect.kubestellar.template;

import java.util.List;

/** A node of a parsed Go template. Chains are lists, so that only nesting uses the stack. */
sealed interface TemplatePart {
    record Verbatim(String text) implements TemplatePart {}

    record Print(Term term) implements TemplatePart {}

    /** An if with all its else-ifs. */
    record Conditional(List<Branch> branches, List<TemplatePart> otherwise) implements TemplatePart {}

    record Branch(Term condition, List<TemplatePart> body) {}

    /** An expression whose value is a string or a boolean. */
    sealed interface Term {}

    record Literal(String text) implements Term {}

    record Field(String name) implements Term {}

    /** The arguments of index leave out its dot. */
    record Call(Builtin function, List<Term> arguments) implements Term {}

    /** Each stage takes the value before it as one more argument, its last. */
    record Pipe(Term first, List<Call> stages) implements Term {}

    enum Builtin {
        AND,
        OR,
        NOT,
        EQ,
        NE,
        INDEX,
        PRINTF;

        boolean takes(int arguments) {
            return switch (this) {
                case AND, OR, PRINTF -> arguments >= 1;
                case NOT, INDEX -> arguments == 1;
                case EQ -> arguments >= 2;
                case NE -> arguments == 2;
            };
        }
    }
}
