/** Pure rules that strip a hub object to a copy and stamp its ownership, for the routes in render.yaml. */
package dev.drover.render.rules;
