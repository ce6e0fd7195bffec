package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Draws the figures of the scenario {@code gateway} against the size of the fleet, as SVG with one panel for each. */
final class GatewayPlot {
    private static final int WIDTH = 300;
    private static final int HEIGHT = 200;
    private static final int LEFT = 24;
    private static final int TOP = 48;
    private static final int INNER_WIDTH = 250;
    private static final int INNER_HEIGHT = 110;

    private record Panel(String title, String figure) {}

    private static final List<Panel> PANELS = List.of(
            new Panel("Fan-out, s", GatewayScenario.FAN_OUT),
            new Panel("One edit, s", GatewayScenario.EDIT),
            new Panel("Restart, s", GatewayScenario.RESTART),
            new Panel("Drover's CPU for the fan-out, s", GatewayScenario.FAN_OUT_CPU),
            new Panel("Peak resident memory, MiB", GatewayScenario.MEMORY),
            new Panel("CPU at rest, % of a core", GatewayScenario.REST_CPU));

    private GatewayPlot() {}

    /** Both axes of a panel are linear, and start at zero. */
    static String draw(JsonNode figures, List<Integer> sizes) {
        StringBuilder svg = new StringBuilder(format(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='11'>%n"
                        + "<rect width='100%%' height='100%%' fill='white'/>%n",
                3 * WIDTH, 2 * HEIGHT));
        for (int at = 0; at < PANELS.size(); at++) {
            svg.append(format("<g transform='translate(%d %d)'>%n", at % 3 * WIDTH + LEFT, at / 3 * HEIGHT + TOP));
            drawPanel(svg, PANELS.get(at), figures, sizes.stream().sorted().toList());
            svg.append("</g>\n");
        }
        return svg.append("</svg>\n").toString();
    }

    private static void drawPanel(StringBuilder svg, Panel panel, JsonNode figures, List<Integer> sizes) {
        List<Double> values = sizes.stream()
                .map(edges -> figures.path(GatewayScenario.rowName(edges, panel.figure()))
                        .path("drover")
                        .asDouble())
                .toList();
        double highest = Math.max(Double.MIN_NORMAL, Collections.max(values));
        svg.append(format("<text y='-26' font-size='13' font-weight='bold'>%s</text>%n", panel.title()));
        svg.append(format("<path d='M0 0V%dH%d' fill='none' stroke='#888'/>%n", INNER_HEIGHT, INNER_WIDTH));
        svg.append(format(
                "<text x='%d' y='%d' text-anchor='end' fill='#555'>edges</text>%n", INNER_WIDTH, INNER_HEIGHT + 28));
        StringBuilder points = new StringBuilder();
        for (int at = 0; at < sizes.size(); at++) {
            double x = INNER_WIDTH * (double) sizes.get(at) / Collections.max(sizes);
            double y = INNER_HEIGHT * (1 - values.get(at) / highest);
            String value = format(values.get(at) < 10 ? "%.1f" : "%,.0f", values.get(at));
            points.append(format("%.1f,%.1f ", x, y));
            svg.append(format("<circle cx='%.1f' cy='%.1f' r='3' fill='#1f5fa8'/>", x, y));
            svg.append(format("<text x='%.1f' y='%.1f' text-anchor='middle'>%s</text>", x, y - 8, value));
            svg.append(format(
                    "<text x='%.1f' y='%d' text-anchor='middle' font-size='8'>%,d</text>%n",
                    x, INNER_HEIGHT + 14, sizes.get(at)));
        }
        svg.append(format(
                "<polyline points='%s' fill='none' stroke='#1f5fa8' stroke-width='1.5'/>%n",
                points.toString().strip()));
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
