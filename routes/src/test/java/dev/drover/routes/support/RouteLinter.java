package dev.drover.routes.support;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.camel.queue.DeclaredQueue;
import dev.drover.core.HeaderCases;
import dev.drover.core.WireName;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the places where a route file and the Java disagree about a bean method, a header value or a queue. */
public final class RouteLinter {
    /** The values that Java can put into each header that routes branch on. */
    public static final Map<String, Set<String>> HEADER_VALUES = findHeaderValues();

    private static final Pattern COMPARISON = Pattern.compile("\\$\\{header\\.(\\w+)} (?:==|!=|!?in) '([^']*)'");
    private static final Pattern QUEUE = Pattern.compile("\"work:([^?\"]*)");

    private RouteLinter() {}

    public static List<String> headerFaults(JsonNode routes) {
        List<String> faults = new ArrayList<>();
        comparisons(routes.findValuesAsText("simple")).forEach((header, values) -> {
            // The kinds are Kubernetes' own.
            if (!header.equals("DroverKind")) {
                values.removeAll(HEADER_VALUES.getOrDefault(header, Set.of()));
                values.forEach(value -> faults.add(header + " is never " + value));
            }
        });
        return faults;
    }

    public static List<String> queueFaults(JsonNode routes) {
        return QUEUE.matcher(routes.toString())
                .results()
                .map(found -> found.group(1))
                .filter(name -> DeclaredQueue.named(name).isEmpty())
                .map(name -> "work:" + name + " is not declared")
                .toList();
    }

    /** A choice on a header's value must list every value, and fail on any other. Any choice needs an otherwise. */
    public static List<String> choiceFaults(JsonNode routes) {
        List<String> faults = new ArrayList<>();
        for (JsonNode choice : findAll(routes, "choice")) {
            List<String> tests = choice.path("when")
                    .valueStream()
                    .map(when -> when.path("simple").asText())
                    .toList();
            Map<String, Set<String>> listed = comparisons(tests);
            if (!choice.has("otherwise")) {
                faults.add("the choice on " + tests + " has no otherwise");
            } else if (!listed.isEmpty() && !choice.at("/otherwise/steps/0").has("throwException")) {
                faults.add("the otherwise of the choice on " + listed.keySet() + " does not fail");
            }
            listed.forEach((header, values) -> HEADER_VALUES.getOrDefault(header, Set.of()).stream()
                    .filter(value -> !values.contains(value))
                    .forEach(value -> faults.add("the choice on " + header + " lacks " + value)));
        }
        return faults;
    }

    /** Checks each bean step and method expression against the beans of a running application. */
    public static List<String> beanFaults(JsonNode routes, Function<String, Object> beans) {
        List<String> faults = new ArrayList<>();
        for (JsonNode call : Stream.of("bean", "method")
                .flatMap(field -> findAll(routes, field).stream())
                .toList()) {
            if (call.has("ref")) {
                String method = call.path("method").asText();
                Object bean = beans.apply(call.path("ref").asText());
                if (bean == null
                        || Stream.of(bean.getClass().getMethods())
                                .noneMatch(each -> each.getName().equals(method))) {
                    faults.add("there is no " + call.path("ref").asText() + "." + method);
                }
            }
        }
        return faults;
    }

    /** Unlike Jackson's own search, this also looks inside a match. */
    private static List<JsonNode> findAll(JsonNode tree, String field) {
        return tree.findValues(field).stream()
                .flatMap(found -> Stream.concat(Stream.of(found), findAll(found, field).stream()))
                .toList();
    }

    private static Map<String, Set<String>> comparisons(List<String> expressions) {
        Map<String, Set<String>> found = new TreeMap<>();
        for (MatchResult match :
                COMPARISON.matcher(String.join("\n", expressions)).results().toList()) {
            found.computeIfAbsent(match.group(1), header -> new TreeSet<>())
                    .addAll(List.of(match.group(2).split(",")));
        }
        return found;
    }

    private static Map<String, Set<String>> findHeaderValues() {
        Map<String, Set<String>> values = new TreeMap<>();
        for (Class<?> type : mainClasses()) {
            HeaderCases header = type.getAnnotation(HeaderCases.class);
            if (header != null
                    && values.put(header.value(), new TreeSet<>(casesOf(type).toList())) != null) {
                throw new AssertionError(header.value() + " has two vocabularies");
            }
        }
        return values;
    }

    private static Stream<String> casesOf(Class<?> type) {
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants()).map(constant -> ((Enum<?>) constant).name());
        }
        if (type.isSealed()) {
            return Stream.of(type.getPermittedSubclasses()).flatMap(RouteLinter::casesOf);
        }
        if (!type.isAnnotationPresent(WireName.class)) {
            throw new AssertionError(type + " has no @WireName");
        }
        return Stream.of(type.getAnnotation(WireName.class).value());
    }

    private static List<Class<?>> mainClasses() {
        try {
            Path source = Path.of(HeaderCases.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            if (Files.isDirectory(source)) {
                return classesUnder(source);
            }
            try (FileSystem jar = FileSystems.newFileSystem(source)) {
                return classesUnder(jar.getPath("/"));
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<Class<?>> classesUnder(Path root) throws IOException {
        List<Class<?>> classes = new ArrayList<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (String file : files.map(path -> root.relativize(path).toString())
                    .filter(name -> name.endsWith(".class"))
                    .toList()) {
                classes.add(Class.forName(
                        HeaderCases.class.getModule(),
                        file.replace(".class", "").replaceAll("[/\\\\]", ".")));
            }
        }
        return classes;
    }
}
