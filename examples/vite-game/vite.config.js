import marquetry from "marquetry-vite";

export default { base: "./", plugins: [marquetry()] };
