package dev.drover.kube.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.kube.ApiPaths;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parses a path and its query as an API server's {@code RequestInfoFactory} does, but refuses all that is unusual. */
final class EdgeApiPaths {
    private static final Pattern API_WORD = Pattern.compile("[a-z0-9]([-a-z0-9.]*[a-z0-9])?");

    /** An object's name may be almost anything, as a Role's is. These are the characters that no name has. */
    private static final Pattern BAD_SEGMENT = Pattern.compile("(?s)|\\.|\\.\\.|.*[/%\\p{Cntrl}].*");

    /** An API server takes the name of a list's one object from this selector, for a rule with resourceNames. */
    private static final Pattern NAME_SELECTOR = Pattern.compile("metadata\\.name==?([^,=!\\\\/%]+)");

    /** The parameters of lists, watches, tables, logs and OpenAPI documents. Any other is left out. */
    private static final Set<String> PARAMETERS = Set.of("""
            labelSelector fieldSelector limit continue resourceVersion resourceVersionMatch timeout timeoutSeconds
            watch allowWatchBookmarks sendInitialEvents includeObject pretty hash
            container follow previous sinceSeconds sinceTime timestamps tailLines limitBytes stream
            """.strip().split("\\s+"));

    private static final Set<String> SWITCHES = Set.of("watch", "follow");

    private static final EdgeApiRequest MALFORMED = new EdgeApiRequest.Refused("the path is malformed");

    private static final EdgeApiRequest NO_READ = new EdgeApiRequest.Refused(EdgeApiRequest.NO_READ);

    private EdgeApiPaths() {}

    static EdgeApiRequest parse(String pathAndQuery) {
        String[] halves = pathAndQuery.split("\\?", 2);
        if (!halves[0].startsWith("/")) {
            return MALFORMED;
        }
        try {
            List<String> segments = Stream.of(
                            halves[0].substring(1).replaceFirst("/$", "").split("/", -1))
                    .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
                    .toList();
            return segments.stream().anyMatch(BAD_SEGMENT.asMatchPredicate())
                    ? MALFORMED
                    : classify(segments, parameters(halves.length == 2 ? halves[1] : ""));
        } catch (IllegalArgumentException badEscape) {
            return MALFORMED;
        }
    }

    /** As on an API server, the first of a repeated parameter counts, and a switch is on unless it is false or 0. */
    private static Map<String, String> parameters(String query) {
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String pair : query.split("&", -1)) {
            String[] sides = pair.split("=", 2);
            String name = URLDecoder.decode(sides[0], UTF_8);
            String value = sides.length == 2 ? URLDecoder.decode(sides[1], UTF_8) : "";
            if (PARAMETERS.contains(name)) {
                parameters.putIfAbsent(
                        name, SWITCHES.contains(name) ? String.valueOf(!value.matches("(?i)0|false")) : value);
            }
        }
        return parameters;
    }

    private static EdgeApiRequest classify(List<String> segments, Map<String, String> parameters) {
        String path = segments.stream().map(ApiPaths::escape).collect(Collectors.joining("/", "/", ""))
                + parameters.entrySet().stream()
                        .map(each -> each.getKey() + "=" + ApiPaths.escape(each.getValue()))
                        .collect(Collectors.joining("&", parameters.isEmpty() ? "" : "?", ""));
        int versionEnd = segments.get(0).equals("api") ? 2 : segments.get(0).equals("apis") ? 3 : 0;
        if (versionEnd > 0 && segments.size() > versionEnd) {
            return segments.subList(0, versionEnd).stream().allMatch(API_WORD.asMatchPredicate())
                    ? ofResource(
                            path,
                            versionEnd == 3 ? segments.get(1) : "",
                            segments.subList(versionEnd, segments.size()),
                            parameters)
                    : MALFORMED;
        }
        if (segments.equals(List.of("readyz"))) {
            return new EdgeApiRequest.Readiness(path);
        }
        boolean isDiscovery = versionEnd > 0
                || segments.equals(List.of("version"))
                || segments.get(0).equals("openapi");
        return isDiscovery && segments.stream().allMatch(API_WORD.asMatchPredicate())
                ? new EdgeApiRequest.Discovery(path)
                : NO_READ;
    }

    /** The segments are those after the API version. */
    private static EdgeApiRequest ofResource(
            String path, String group, List<String> segments, Map<String, String> parameters) {
        String namespace = segments.get(0).equals("namespaces") && segments.size() > 1 ? segments.get(1) : "";
        boolean isInNamespace = !namespace.isEmpty()
                && segments.size() > 2
                && !Set.of("status", "finalize").contains(segments.get(2));
        List<String> parts = isInNamespace ? segments.subList(2, segments.size()) : segments;
        String resource = parts.get(0);
        // As the first segment, these two words are verbs: of the deprecated form of a watch, and of a proxy.
        if (Set.of("watch", "proxy").contains(segments.get(0))) {
            return NO_READ;
        }
        if (!API_WORD.matcher(resource).matches()
                || !(namespace.isEmpty() || API_WORD.matcher(namespace).matches())) {
            return MALFORMED;
        }
        boolean isLog = group.isEmpty()
                && resource.equals("pods")
                && parts.size() == 3
                && parts.get(2).equals("log");
        if (parts.size() > 2 && !isLog) {
            return new EdgeApiRequest.Refused("no subresource but a pod's log is served");
        }
        if (parts.size() > 1) {
            boolean isFollowing = isLog && "true".equals(parameters.get("follow"));
            return new EdgeApiRequest.OfResource(
                    path, "get", group, resource, isLog ? "log" : "", namespace, parts.get(1), isFollowing);
        }
        boolean isWatch = "true".equals(parameters.get("watch"));
        Matcher named = NAME_SELECTOR.matcher(parameters.getOrDefault("fieldSelector", ""));
        return new EdgeApiRequest.OfResource(
                path,
                isWatch ? "watch" : "list",
                group,
                resource,
                "",
                namespace,
                named.matches() ? named.group(1) : "",
                isWatch);
    }
}
