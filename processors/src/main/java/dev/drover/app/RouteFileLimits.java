package dev.drover.app;

import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Refuses a route file that would overflow the stack of the YAML parser or of Camel, both of which recurse. */
final class RouteFileLimits {
    private static final int MAX_DEPTH = 200;
    private static final int MAX_VALUES = 1_000_000;

    private int values;

    /** Checks the text as it is written, before any tree is built of it. */
    void checkText(String yaml) {
        int depth = 0;
        for (Event event : new Parse(LoadSettings.builder().build()).parseString(yaml)) {
            depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
            if (depth > MAX_DEPTH) {
                throw new YamlEngineException(
                        "line " + (event.getStartMark().orElseThrow().getLine() + 1) + ": it nests more than "
                                + MAX_DEPTH + " levels deep");
            }
        }
    }

    /** Checks a document with its aliases followed. An alias may lead to itself, or repeat a value a billion times. */
    void checkAliases(Node document) {
        visit(document, 0);
    }

    private void visit(Node node, int depth) {
        if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
            throw new YamlEngineException(
                    "its aliases nest more than " + MAX_DEPTH + " levels deep, or stand for over a million values");
        }
        if (node instanceof SequenceNode list) {
            list.getValue().forEach(item -> visit(item, depth + 1));
        } else if (node instanceof MappingNode map) {
            for (NodeTuple entry : map.getValue()) {
                visit(entry.getKeyNode(), depth + 1);
                visit(entry.getValueNode(), depth + 1);
            }
        }
    }
}
