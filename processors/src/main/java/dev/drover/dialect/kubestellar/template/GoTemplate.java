package dev.drover.dialect.kubestellar.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Expands Go templates, a subset of text/template, in a copy. No error quotes a value or text, which may be secret. */
public final class GoTemplate {
    /** The limit for nested ifs and parentheses together. */
    static final int MAX_DEPTH = 100;

    /** The limit, in UTF-8, for all expanded values of one object together, and for each value that printf makes. */
    static final int MAX_OUTPUT_BYTES = 1536 * 1024;

    /** The characters that one object's functions may read and make, printed or not. */
    static final int MAX_WORK = 8 * MAX_OUTPUT_BYTES;

    private static final int MAX_PATH = 200;
    private static final Set<String> GO_KEYWORDS = Set.of(("break case chan const continue default defer else"
                    + " fallthrough for func go goto if import interface map package range return select struct"
                    + " switch type var")
            .split(" "));

    private final TemplateEvaluator evaluator;
    private final Deque<String> path = new ArrayDeque<>();
    private final List<Runnable> changes = new ArrayList<>();

    private GoTemplate(Map<String, String> properties) {
        this.evaluator = new TemplateEvaluator(properties);
    }

    /**
     * Expands each string value that holds an action, on its own and once.
     *
     * @throws DroverException naming the field and the cause; the copy is then as it was
     */
    public static void expandAll(ObjectNode copy, Map<String, String> properties) {
        GoTemplate template = new GoTemplate(properties);
        template.visitChildren(copy);
        template.changes.forEach(Runnable::run);
    }

    /** Whether a template can use a key as a property: it must be a Go identifier, and not a keyword. */
    public static boolean isProperty(String key) {
        return !key.isEmpty()
                && !Character.isDigit(key.codePointAt(0))
                && key.codePoints().allMatch(TemplateScanner::isNamePart)
                && !GO_KEYWORDS.contains(key);
    }

    private void visitChildren(JsonNode parent) {
        if (parent instanceof ObjectNode object) {
            for (Map.Entry<String, JsonNode> field : object.properties()) {
                visit(field.getKey(), field.getValue(), text -> object.put(field.getKey(), text));
            }
        } else if (parent instanceof ArrayNode list) {
            for (int next = 0; next < list.size(); next++) {
                int index = next;
                visit(Integer.toString(index), list.path(index), text -> list.set(index, text));
            }
        }
    }

    private void visit(String step, JsonNode value, Consumer<String> replace) {
        path.addLast(step);
        if (value.isTextual() && value.textValue().contains("{{")) {
            String expanded = expand(value.textValue());
            changes.add(() -> replace.accept(expanded));
        }
        visitChildren(value);
        path.removeLast();
    }

    private String expand(String source) {
        try {
            return evaluator.expand(TemplateParser.parse(source));
        } catch (DroverException e) {
            throw new DroverException(
                    MessageText.oneLine("the template in " + pointer() + " fails: " + e.getMessage()));
        }
    }

    /** A long path loses its start, so that the cause still fits on the line. */
    private String pointer() {
        StringBuilder pointer = new StringBuilder();
        path.forEach(step -> pointer.append('/').append(step.replace("~", "~0").replace("/", "~1")));
        return pointer.codePointCount(0, pointer.length()) <= MAX_PATH
                ? pointer.toString()
                : "…" + pointer.substring(pointer.offsetByCodePoints(pointer.length(), -MAX_PATH));
    }
}
