export type Pair = [x: number, y: number];
export type Rect = [x: number, y: number, width: number, height: number];
export type Manifest = {
    format: "marquetry";
    version: number;
    alpha?: "straight" | "premultiplied" | undefined;
    /**
     * The atlas's pixels for each pixel of the sources.
     */
    scale?: number | undefined;
    pages?: Page[] | undefined;
    sprites?: Sprite[] | undefined;
    animations?: Animation[] | undefined;
};
/**
 * A page's files in one encoding, by the name of their map.
 */
export type ImageSet = {
    images: Record<string, string>;
    encodings?: Record<string, string>;
};
export type Page = ImageSet & {
    size: Pair;
    mips?: number;
    alternatives?: ImageSet[];
};
export type Sprite = {
    name: string;
    size: Pair;
    pivot?: Pair | undefined;
    borders?: {
        left: number;
        top: number;
        right: number;
        bottom: number;
    } | undefined;
    pieces?: Piece[] | undefined;
    hit_mask?: string | undefined;
};
export type Piece = {
    page: number;
    canvas: Rect;
    texels: Rect;
    turns?: number | undefined;
    mirrored?: boolean | undefined;
    mesh?: Mesh | undefined;
};
export type Mesh = {
    vertices: Pair[];
    triangles: [number, number, number][];
};
export type Animation = {
    name: string;
    direction?: "forward" | "reverse" | "pingpong" | "pingpong_reverse" | undefined;
    repeat?: number | undefined;
    frames?: Frame[] | undefined;
};
export type Frame = {
    sprite: string;
    ms: number;
    events?: FrameEvent[] | undefined;
    boxes?: {
        name: string;
        rect: Rect;
    }[] | undefined;
    points?: {
        name: string;
        at: Pair;
    }[] | undefined;
};
export type FrameEvent = {
    name: string;
    argument?: string;
};
