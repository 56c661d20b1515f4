// The scene, for the kernels and the reference. The set, the camera, the light and the march's
// limits are JuliaGPU's.

/// The set is that of q * q + c, cut where q's last part is 0.
PEAKLINE_TABLE float julia_c[4] = {-0.2F, 0.4F, -0.4F, -0.4F};
PEAKLINE_TABLE int julia_iterations = 9;
PEAKLINE_TABLE float escape_radius_squared = 10;
PEAKLINE_TABLE float bounding_radius_squared = 4;

/// A ray ends when the set is no farther than this.
PEAKLINE_TABLE float hit_distance = 0.00225F;

/// The eye looks at the origin, with y up. The field is the picture's height at a distance of 1.
PEAKLINE_TABLE float eye_position[3] = {1, 2, 8};
PEAKLINE_TABLE float field_of_view = 0.5135F;

PEAKLINE_TABLE float light_position[3] = {5, 10, 15};
PEAKLINE_TABLE float shadow_ray_lift = 0.01F;
PEAKLINE_TABLE float ambient_light = 0.22F;
PEAKLINE_TABLE float highlight = 0.5F;  ///< Blinn's, with an exponent of 32

/// A chequered plane that fades into the sky. Rays above the horizon are bent down to meet it.
PEAKLINE_TABLE float floor_height = -2;
PEAKLINE_TABLE float least_descent = 0.001F;
PEAKLINE_TABLE float haze_distance = 36;

PEAKLINE_TABLE float set_colour[3] = {0.92F, 0.46F, 0.13F};
PEAKLINE_TABLE float floor_colours[2][3] = {{0.92F, 0.94F, 0.96F}, {0.42F, 0.55F, 0.68F}};
PEAKLINE_TABLE float sky_colour[3] = {0.74F, 0.82F, 0.92F};
